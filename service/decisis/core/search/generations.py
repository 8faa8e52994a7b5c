"""Which model made the store's vectors. Each change of model starts a new generation of entries."""

import asyncio
import logging
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from decisis.core.search.calibration import Calibration, calibrate
from decisis.core.search.models import EmbeddingModel, Vectors, load_model, model_name
from decisis.core.search.terms import opaque
from decisis.model.errors import SetupError, Unavailable
from decisis.model.progress import Report
from decisis.model.settings import Settings
from decisis.store import Database

logger = logging.getLogger(__name__)

_RECENT_VECTORS = 1_000


@dataclass(frozen=True)
class Generation:
    number: int
    model: EmbeddingModel
    calibration: Calibration
    _recent: dict[str, Vectors] = field(default_factory=dict)

    @classmethod
    async def of(cls, number: int, model: EmbeddingModel) -> "Generation":
        return cls(number, model, await asyncio.to_thread(calibrate, model))

    def embed(self, texts: Sequence[str]) -> Vectors:
        """Blocks. The latest vectors are kept, since searches need those of a new node until the indexer has them."""
        vectors = {text: vector for text in texts if (vector := self._recent.get(opaque(text))) is not None}
        if missing := list(dict.fromkeys(text for text in texts if text not in vectors)):
            vectors.update(zip(missing, self.model.embed_documents(missing), strict=True))
            if len(self._recent) > _RECENT_VECTORS:
                self._recent.clear()
            self._recent.update({opaque(text): vector for text, vector in vectors.items()})
        return np.stack([vectors[text] for text in texts])


class Generations:
    """Holds the generation in use, and follows the store when a reindex moves it on."""

    def __init__(self, database: Database, settings: Settings, current: Generation) -> None:
        self._database, self._settings = database, settings
        self.current = current
        self._loading: dict[int, asyncio.Task[Generation]] = {}

    @classmethod
    async def open(cls, database: Database, settings: Settings, report: Report) -> "Generations":
        """A new store takes the model of the settings, once that has loaded. Any other keeps its own."""
        rows = await database.write("models/in_use")
        name = rows[0]["search"]["model"] if rows else model_name(settings.model)
        model = await load_model(name, settings, report)
        [row] = await database.write("models/adopt", model=name)
        stored = row["search"]
        if stored["model"] != name:
            model = await load_model(stored["model"], settings, report)
        if settings.model and (wanted := model_name(settings.model)) != stored["model"]:
            logger.warning(
                "The stored vectors were made by %s, so search goes on with it and not with %s. "
                "To change, run: decisis reindex --model %s",
                stored["model"],
                wanted,
                wanted,
            )
        return cls(database, settings, await Generation.of(stored["generation"], model))

    async def follow(self) -> Generation:
        """The store's generation. The next one's model is loaded ahead, so that search does not stop for it."""
        [row] = await self._database.read("models/in_use")
        stored = row["search"]
        wanted = {stored["generation"]: stored["model"], stored.get("nextGeneration"): stored.get("nextModel")}
        self._loading = {
            number: self._loading.get(number) or self._load(number, name)
            for number, name in wanted.items()
            if name and number != self.current.number
        }
        if loading := self._loading.get(stored["generation"]):
            try:
                self.current = await asyncio.shield(loading)
            except SetupError as error:
                self._loading.pop(stored["generation"], None)
                raise Unavailable(f"Search has moved to a model that this service cannot load. {error}") from error
        return self.current

    def _load(self, number: int, name: str) -> asyncio.Task[Generation]:
        async def load() -> Generation:
            same = name == self.current.model.name
            return await Generation.of(
                number, self.current.model if same else await load_model(name, self._settings, lambda _: None)
            )

        return asyncio.create_task(load())
