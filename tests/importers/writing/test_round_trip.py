"""Importing what `adr write` wrote changes and duplicates nothing, in the same store or in a new one."""

import random
import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from decisis.importers.adr.folder import read_adrs
from decisis.importers.writing.page import Page, Related
from decisis.importers.writing.style import Style
from decisis.importers.writing.verification import contents_of
from decisis.model.records import Relation

# What a reader of Markdown, of YAML or of ADRs would take for something other than text.
PIECES = [
    *("queue", "Redis is there", "Größe", "決定", "🙂", " ", "\n", "\n\n", "\r\n", "\t", "\x1b", "\u2028", "\ufeff"),
    *("\n## Status\n\nRejected\n", "\n## Decision\n", "\n### Kafka\n", "\n# Title\n", "\n## Considered Options\n* x\n"),
    *("Status: rejected", "Date: 2001-01-01", "\nSupersedes ADR-0001\n", "Superseded by [1](0001-a.md)", "Tags: x"),
    *('Chosen option: "x", because y', '", because ', "<!-- decisis-id: other -->", "<script>", "<!--", "&lt;", "&#10;"),
    *("```", "\n```\n", "`", "---", "\n---\n", "* ", "3. ", "ADR-7: ", "#", "|", ",", ";", ": ", '"', "'", "\\", "[", "]("),
    *("../../x", "Template", "README", "{title}", "[superseded]", "Informs x (in Decisis only)"),
]  # fmt: skip
GLOBS = ["src/billing/**", "*.py", "docs/{a,b}/*.md", "a b/c`d", "Makefile"]
SEED_RECORDS = [
    "# 1. Cron\n\nDate: 2023-01-09\n\n## Status\n\n{}\n\n## Context\n\nInvoices go out nightly.\n",
    "---\r\nstatus: {}\r\ndate: 2023-01-09\r\n---\r\n# Cron\r\n\r\n## Decision Outcome\r\n\r\nWe use cron.\r\n",
    "| Status | Date |\n|--|--|\n| {} | 2023-01-09 |\n\n## Context\n\nNightly.\n",
    "# Cron\n\n- Status: {}\n- Date: 2023-01-09\n\n## Decision\n\nWe use cron.\n",
]


def as_name(text):
    return re.sub("[\x00-\x1f\x7f-\x9f]", "", text)[:200]


texts = st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=6).map("".join)
labels = texts.filter(str.strip)
names = texts.map(as_name)
options = st.fixed_dictionaries({"label": labels, "content": st.none(), "rationale": texts})
nodes = st.fixed_dictionaries(
    {
        "label": labels,
        **dict.fromkeys(("context", "content", "rationale"), texts),
        **dict.fromkeys(("tags", "participants"), st.lists(names, max_size=2)),
        "approvedBy": names,
        "paths": st.lists(st.sampled_from(GLOBS), unique=True),
        "options": st.lists(st.fixed_dictionaries({"chosen": st.booleans(), "option": options}), max_size=3),
    }
)
styles = st.builds(
    Style,
    st.booleans(),
    st.sampled_from(["front matter", "section", "list", "lines", "table"]),
    st.sampled_from([None, ("", 1, ". "), ("ADR-", 3, ": ")]),
    st.sampled_from("*-"),
    st.sampled_from(["\n", "\r\n"]),
)


@settings(max_examples=100, derandomize=True, deadline=None, database=None)
@given(nodes, styles, names.filter(bool), labels)
def test_any_text_in_any_style_is_read_back_as_it_was(node, style, id, other):
    folder, contents = Path("no-such-folder"), contents_of({"decision": node | {"title": node["label"]}})
    links = [Related(Relation.CITES, other, "0001-a.md"), Related(Relation.SUPERSEDES, other, None)]
    page = Page(id, 2, "accepted", "2024-06-03T00:00:00Z", contents, links, style, [])
    files = {
        folder / "0001-a.md": SEED_RECORDS[0].format("Accepted"),
        folder / "0002-b.md": style.newline.join(page.lines()),
    }

    reading = read_adrs(folder, planned={file: text.encode() for file, text in files.items()})

    first, record = reading.records
    assert record.contents == contents
    assert (record.id, record.fields["status"], record.date[:10]) == (id, "ACTIVE", "2024-06-03")
    assert [(link.relation, link.target) for link in record.links] == [(Relation.CITES, first)]
    assert reading.warnings == []


def test_a_no_break_space_in_the_title_does_not_lose_the_id():
    folder, text = Path("no-such-folder"), "#\u00a0Queue\n\n<!-- decisis-id: queue -->\n\nStatus: Accepted\n"

    [record] = read_adrs(folder, planned={folder / "0001-a.md": text.encode()}).records

    assert (record.id, record.fields["label"]) == ("queue", "Queue")


def portable(graph):
    """What a record holds. The ids of the team's own records are the same in both stores too."""

    def bare(text):
        return (text or "").replace("\r\n", "\n").strip()

    def option(weighed):
        option = weighed["option"]
        return bare(option["content"] or option["label"]), weighed["chosen"], bare(option["rationale"])

    return {
        id: {
            **{name: bare(node[name]) for name in ("label", "context", "rationale", "status")},
            # In the team's own records, the content may hold the line that was changed.
            "content": id.startswith("d") and bare(node["content"]),
            "day": node["createdAt"][:10],
            "lists": (node["paths"], node["tags"], node["participants"]),
            "options": sorted(map(option, node["options"])),
            "edges": sorted(
                (edge["from"]["id"], edge["type"], edge["to"]["id"])
                for edge in node["edges"]["edges"]
                if edge["type"] in ("INFORMED", "SUPERSEDES")
            ),
        }
        for id, node in graph.items()
        if node["kind"] == "DECISION"
    }


async def decide_at_random(repository, chance, ids, standing):
    def text():
        return "".join(chance.choices(PIECES, k=chance.randint(0, 5)))

    for _ in range(4):
        id = f"d{len(ids)}"
        replaced = [standing.pop(chance.randrange(len(standing)))] if standing and chance.random() < 0.5 else []
        await repository.log(
            id,
            label=chance.choice(["Template", "../../up", f"{text()}x"]),
            status=chance.choice(["ACTIVE", "ACTIVE", "COMPLETED"]),
            createdAt=f"2024-0{chance.randint(1, 9)}-03T10:00:00Z",
            **{name: text() for name in ("context", "content", "rationale")},
            **{name: [as_name(f"a{text()}z")] for name in ("tags", "participants")},
            paths=chance.sample(GLOBS, 2),
            options=[
                {"label": f"{text()}{at}", "rationale": text(), "chosen": chance.random() < 0.4}
                for at in range(chance.randint(0, 3))
            ],
            informedBy=[other for other in ids if other not in replaced and chance.random() < 0.3],
            supersedes=replaced,
        )
        ids.append(id)
        standing.append(id)


@pytest.mark.parametrize("seed", range(3))
async def test_an_import_of_what_was_written_changes_nothing_here_and_gives_the_same_in_a_new_store(
    seed, repository, other_api, monkeypatch
):
    chance, record = random.Random(seed), SEED_RECORDS[seed % len(SEED_RECORDS)]
    repository.put(a1=record.format("Accepted"), b2=record.format("Proposed").replace("Cron", "Retries"))
    standing, proposed = (await repository.imports()).values()
    await repository.api.update(proposed, status=chance.choice(["ACTIVE", "REJECTED"]))
    ids, standing = [standing, proposed], [standing]

    for _ in range(2):
        await decide_at_random(repository, chance, ids, standing)
        await repository.write(*[id for id in ids if id.startswith("d")][-4:], proposed)
        await repository.assert_settled()

    here = portable(await repository.graph())
    assert len(here) == len(repository.files()) == 10
    monkeypatch.setattr("decisis.core.auth.authenticator.DEFAULT_TENANT", other_api.tenant)
    repository.api = other_api
    assert len((await repository.run("import", repository.folder))["changes"]) == 10
    assert portable(await repository.graph()) == here
    await repository.assert_settled()
