from decisis.core.decisions.metrics import MetricTotal, totals


def test_a_number_in_quotes_counts_and_other_text_does_not():
    assert totals([['{"cost": "120", "note": "12 days"}'], ['{"cost": -0.5}']]) == [MetricTotal("cost", 119.5, 2)]
