import pytest

from decisis.core.search.calibration import Calibration
from decisis.core.search.candidates import Candidate
from decisis.core.search.keywords import KeywordMatches
from decisis.core.search.question import Question
from decisis.core.search.ranking import Scoring, evidence_to_read, rank

SHORT, BROAD = "Why are the builds so slow and what did we try about that last year", " ".join(map(str, range(50)))


@pytest.mark.parametrize(
    ("question", "lead", "first", "expected"),
    [(SHORT, 0.4, 10, set()), (SHORT, 0, 11, {"evidence"}), (BROAD, 0, 10, {"evidence"})],
    ids=["a full answer", "room in the answer", "a broad question"],
)
def test_evidence_is_read_unless_it_could_hardly_change_the_answer(question, lead, first, expected):
    cosines = [0.5 + lead, *[0.5] * 9]
    candidates = {
        str(id): Candidate(str(id), cosine, "", ["evidence"], 0, "ACTIVE", None, False, None, 1)
        for id, cosine in enumerate(cosines)
    }
    scoring = Scoring(Question(question), Calibration(unrelated=0, floor=0.3), KeywordMatches())

    assert evidence_to_read(scoring, rank(scoring, candidates), first) == expected
