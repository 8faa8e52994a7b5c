"""The built-in models. Each is its publisher's own files, pinned by commit and checksum."""

import os
from dataclasses import dataclass
from pathlib import Path

from decisis.model.progress import Report
from decisis.model.settings import Settings
from decisis.store.downloads import Download, Source, fetch

WEIGHTS = "model.safetensors"
TOKENIZER = "tokenizer.json"


@dataclass(frozen=True)
class Pin:
    sha256: str
    size: int


@dataclass(frozen=True)
class Pretrained:
    name: str
    """Its repository on the model hub."""
    commit: str
    weights: Pin
    tokenizer: Pin
    max_tokens: int
    is_quantized: bool = False

    @property
    def short_name(self) -> str:
        return self.name.partition("/")[2]

    @property
    def graph(self) -> Path:
        """An ONNX graph that holds no weights and reads the publisher's. A script in scripts/ writes it."""
        return Path(__file__).with_name("graphs") / f"{self.short_name}.onnx"

    async def download(self, settings: Settings, report: Report) -> Path:
        """Returns the folder of the cache that holds its files. Only what is missing is downloaded."""
        folder = settings.cache / "models" / f"{self.short_name}-{self.commit[:8]}"
        base = f"{settings.model_mirror}/{self.name}/resolve/{self.commit}"
        pins = {WEIGHTS: self.weights, TOKENIZER: self.tokenizer}
        await fetch(
            [Download(f"{base}/{name}", name, pin.sha256, pin.size) for name, pin in pins.items()],
            folder,
            title=f"Downloading the model {self.short_name}",
            source=_model_hub(),
            report=report,
        )
        return folder


def _model_hub() -> Source:
    """Reads Hugging Face's variables the way that its own client does."""
    is_offline = os.environ.get("HF_HUB_OFFLINE", "").upper() in ("1", "ON", "YES", "TRUE")
    return Source(
        mirror_variable="DECISIS_MODEL_MIRROR",
        token_variable="HF_TOKEN",
        token=os.environ.get("HF_TOKEN", "").strip() or None,
        forbidden_by="HF_HUB_OFFLINE" if is_offline else None,
    )


MINILM = Pretrained(
    name="sentence-transformers/all-MiniLM-L6-v2",
    commit="1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    weights=Pin("53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db", 90_868_376),
    tokenizer=Pin("be50c3628f2bf5bb5e3a7f17b1f74611b2561a3a27eeab05e5aa30f411572037", 466_247),
    max_tokens=256,
)
GRANITE = Pretrained(
    name="ibm-granite/granite-embedding-30m-english",
    commit="9b5b096411652ec1189c68fcfb90d0a82c5b45af",
    weights=Pin("3b1fcdc9c5eb954f603bc386474e321505ff29c6c67f21e3aa8db3d2d1a533cf", 60_602_024),
    tokenizer=Pin("33465117406b9007673e8ba283f7f1383d9b5094df947481af60eec94ed7d7bd", 1_355_881),
    max_tokens=512,
    is_quantized=True,
)
DEBERTA_NLI = Pretrained(
    name="cross-encoder/nli-deberta-v3-xsmall",
    commit="a150876415327c80daeff35ca6f68f5ed8cf5c24",
    weights=Pin("4e4fc4977f8d29d2a164255c8f69b9d6c158deeb309bb5e70445b94666ccd9e9", 283_353_172),
    tokenizer=Pin("5124ef2ead1a10a717703bc436de7f353da76d6340e4587719b42b1693707964", 8_656_624),
    max_tokens=512,
)

EMBEDDING_MODELS = {model.name: model for model in (MINILM, GRANITE)}
BUILT_IN_MODELS = (*EMBEDDING_MODELS.values(), DEBERTA_NLI)
