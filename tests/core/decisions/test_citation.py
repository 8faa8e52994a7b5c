import pytest

from decisis.core.decisions.citation import citation


@pytest.mark.parametrize(
    ("file", "number", "cited"),
    [
        ("accepted/0002-use a queue.md", "0002", "ADR 2"),
        ("pep-0008.rst", "0008", "PEP 8"),
        ("log.xlsx", "7", "No. 7"),
        ("log.xlsx", "D-7", "D-7"),
        ("queues.md", None, None),
    ],
)
def test_a_record_is_cited_by_its_series_and_number(file, number, cited):
    assert citation(file, number) == cited
