import json
import re
from pathlib import Path

import pytest
from graphql import build_schema

from decisis.importers.jsonl import FIELDS, read_jsonl
from decisis.model.errors import Invalid


@pytest.fixture
def read(tmp_path):
    def read(content):
        path = tmp_path / "list.jsonl"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_jsonl(path)

    return read


def test_it_takes_every_field_of_the_api():
    schema = build_schema((Path(__file__).parents[2] / "schema.graphql").read_text(encoding="utf-8"))

    assert FIELDS.keys() == schema.type_map["DecisionInput"].fields.keys()


def test_names_and_values_are_read_as_people_write_them(read):
    written = {
        "Title": "A",
        "id": 7,
        "created": "2024-03-15",
        "cites": "b",
        "sets_precedent": "Yes",
        "importance": 7.0,
        "confidence": "0.8",
        "outcome": "Failed",
        "domain": None,
        "tags": [],
    }

    [record], faults = read(json.dumps(written))

    assert not faults
    assert record.input == {
        "label": "A",
        "id": "7",
        "createdAt": "2024-03-15T00:00:00+00:00",
        "informedBy": ["b"],
        "setsPrecedent": True,
        "importance": 7,
        "confidence": 0.8,
        "outcome": "FAILED",
    }


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_encodings_and_line_ends_change_neither_text_nor_line_numbers(read, encoding, line_end):
    records, faults = read(line_end.join(['{"label": "Café\u2028bar"}', "", '{"label": "B"}']).encode(encoding))

    assert not faults
    assert [(record.number, record.input["label"]) for record in records] == [(1, "Café\u2028bar"), (3, "B")]


def test_another_encoding_is_refused(read):
    with pytest.raises(Invalid, match="is not UTF-8"):
        read('{"label": "A"}\n{"label": "Café"}'.encode("cp1252"))


@pytest.mark.parametrize(
    ("content", "said"),
    [
        ('[{"label": "A"}]', "JSON array"),
        ('[\n  {"label": "A"},\n  {"label": "B"}\n]', "JSON array"),
        ('{\n  "label": "A"\n}', "several lines"),
        ("# Our decisions", "no comments"),
        ("```jsonl", "code fences"),
        ('{"label": "A",}', "no comma"),
        ('{"label": "A"},', "no comma"),
        ('{"label": "A, b', "not JSON .* column"),
        ('{"label": "A", "confidence": NaN}', "NaN is not JSON"),
        ('{"label": "A", "confidence": "N/A"}', "confidence is 'N/A'"),
        ('{"label": "A", "importance": 1e400}', "importance is"),
        ('{"label": "A", "importance": 2.5}', "whole number"),
        ('{"label": "A", "label": "B"}', "there twice"),
        ('{"label": "A", "title": "B"}', "second, different value"),
        ('{"label": "A", "tags": "x, y"}', "write a list"),
        ('{"label": "A", "remarks": "x"}', "Move it into metadata"),
        ('{"label": "\\ud83d"}', "half of a surrogate pair"),
        ('{"context": "A"}', "no label"),
        pytest.param('{"metadata": ' + "[" * 100_000, "nested too deeply", id="deep"),
        pytest.param('{"label": "' + "x" * 2**20 + '"}', "longer than 1 MiB", id="long"),
    ],
)
def test_a_faulty_line_gets_one_fault_that_names_the_cause(read, content, said):
    _, [fault] = read(content)

    assert fault.line == 1
    assert re.search(said, fault.message), fault.message


def test_options_are_read_with_their_reasons_and_a_wrong_key_is_named(read):
    options = [{"label": "Kafka", "rationale": "Heavy", "chosen": "no"}, "Cron"]
    lines = [{"label": "A", "options": options}, {"label": "B", "options": [{"label": "Kafka", "why": "Heavy"}]}]

    [record, _], [fault] = read("\n".join(map(json.dumps, lines)))

    assert record.input["options"] == [{"label": "Kafka", "rationale": "Heavy", "chosen": False}, {"label": "Cron"}]
    assert fault.message == "options has 'why', which is not a field of an option. Use label, rationale, chosen."
