"""Models spread their cosines differently. This finds where unrelated texts lie for one."""

from dataclasses import dataclass

import numpy as np

from decisis.core.inference.pretrained import GRANITE, MINILM
from decisis.core.search.models import EmbeddingModel

_UNRELATED = (
    "We moved the nightly backup to object storage because the old disks kept filling up.",
    "The tomatoes in the greenhouse split after a week of uneven watering.",
    "A supplier raised its prices without notice, so the contract went out to tender.",
    "The choir will sing the second movement more slowly than it is marked.",
    "Passengers were rebooked on the morning ferry when the storm closed the harbour.",
    "The patient was given a lower dose after the blood test showed a rise in potassium.",
    "The referee abandoned the match at half time because the pitch was frozen.",
    "We rewrote the parser by hand to give clearer messages for syntax errors.",
    "The museum returned the bronze mask to the country it had been taken from.",
    "Two candidates were asked back for a second interview with the design team.",
    "The mortar in the north wall has to be raked out and replaced with lime.",
    "The telescope's mirror was coated again to improve its view of faint galaxies.",
    "A customer was refunded for a parcel that reached the wrong address.",
    "The court ruled that the tenant may keep her dog in the flat.",
    "The soup needs less salt now that the stock is made from smoked bones.",
    "Pupils will study fractions before decimals from next term.",
)
# This many standard deviations above the mean of unrelated pairs gives MiniLM about its measured floor.
_DEVIATIONS = 3.9


@dataclass(frozen=True)
class Calibration:
    unrelated: float
    """The usual cosine of two texts that have nothing to do with each other."""
    floor: float
    """The least relevance, which is closeness plus shared keywords, at which a question has an answer."""
    rescales_similarity: bool = False

    def closeness(self, cosine: float) -> float:
        """From about 0 for unrelated texts to 1 for the same, so that one set of weights serves every model."""
        return (cosine - self.unrelated) / (1 - self.unrelated)

    def similarity(self, cosine: float) -> float:
        """What callers see, and compare with `minSimilarity`."""
        return min(1, max(0, self.closeness(cosine) if self.rescales_similarity else cosine))


# The floors are measured on labelled questions. Programs have thresholds that were chosen for MiniLM's cosines, so
# Granite's, which run much higher, are mapped onto that scale. The same share of pairs then passes a threshold.
# In floats, Granite's unrelated texts lie at 0.48. Its 8-bit form adds about 0.003 to such a cosine.
_MEASURED = {
    MINILM.name: Calibration(unrelated=0.0, floor=0.33),
    GRANITE.name: Calibration(unrelated=0.483, floor=0.4, rescales_similarity=True),
}


def calibrate(model: EmbeddingModel) -> Calibration:
    if model.name in _MEASURED:
        return _MEASURED[model.name]
    questions = np.stack([model.embed_question(text) for text in _UNRELATED])
    cosines = (questions @ model.embed_documents(_UNRELATED).T)[~np.eye(len(_UNRELATED), dtype=bool)]
    mean = min(float(cosines.mean()), 0.99)
    return Calibration(mean, min(_DEVIATIONS * float(cosines.std()) / (1 - mean), 0.99))
