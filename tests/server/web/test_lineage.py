import asyncio
import random
import re
from itertools import combinations
from urllib.parse import parse_qs, urlsplit

from decisis.client.lineage import IN_A_LAYER, load_diagram
from decisis.core.graph.browser import browser_link
from decisis.server.demo import add_demo
from decisis.server.web.lineage_layout import lay_out
from tests.cli.running import User
from tests.test_docs import blocks


async def lineage_of(api, id, depth=3):
    async def send(query, **variables):
        return (await api.raw(query, **variables))["data"]

    return await load_diagram(send, await api.node(id, "id kind label status"), depth)


async def test_a_citation_is_not_drawn_over_a_supersession(api):
    await api.log("old")
    await api.log("new", supersedes=["old"], informedBy=["old"])

    lineage = await lineage_of(api, "old")

    assert ([link.type for link in lineage.links], lineage.links_left_out) == (["SUPERSEDES"], 1)


async def test_a_hub_is_folded_and_keeps_what_matters_most(api):
    await api.add("goal", "GOAL")
    await api.log("hub", parent="goal", outcome="SUCCESSFUL")
    await api.draw(*(f"citer{n}>far{n}" for n in range(60)), type="INFORMED")
    await api.add_graph(edges=[{"from": "hub", "to": f"citer{n}", "type": "INFORMED"} for n in range(60)])
    await api.log("heir", supersedes=["hub"], createdAt="2000-01-01")

    lineage = await lineage_of(api, "hub")

    assert (lineage.layers["goal"], lineage.layers["heir"], len(lineage.nodes)) == (-1, 1, IN_A_LAYER + 1)
    assert "OUTCOME" in [node["kind"] for node in lineage.nodes.values()]
    assert [fold.label for fold in lineage.folds] == ["55 more"]
    boxes = lay_out(lineage).boxes
    assert all(
        one.x != other.x or abs(one.middle - other.middle) > (one.height + other.height) / 2
        for one, other in combinations(boxes, 2)
    )


async def test_in_a_tangle_successors_stand_to_the_right_and_each_label_is_true_of_its_lines(api):
    chance, ids = random.Random(3), [f"d{n:02}" for n in range(24)]
    await api.log_all(
        [{"id": id, "label": id, "informedBy": chance.sample(ids[:n], min(n, 2))} for n, id in enumerate(ids)]
    )
    replaced = [(old, chance.choice(ids[n + 1 : n + 6])) for n, old in enumerate(ids[:-1]) if chance.random() < 0.6]
    for old, new in replaced:
        await api.supersede(old, new)

    for centre, depth in zip(ids, [1, 2, 3, 4] * 6, strict=True):
        lineage = await lineage_of(api, centre, depth)
        layers, drawing = lineage.layers, lay_out(lineage)
        assert [(old, new) for old, new in replaced if layers.get(old, -9) >= layers.get(new, 9)] == [], centre
        types = {}
        for line in drawing.lines:
            numbers = re.findall(r"[-\d.]+", line.path)
            start, end = numbers[:2], (numbers[-1], numbers[-2])
            assert float(start[0]) < float(end[0])
            assert {types.setdefault(tuple(map(float, point)), line.type) for point in (start, end)} == {line.type}


async def test_show_gives_the_lineage_as_text_in_which_a_label_stays_text(http_server, api, tmp_path):
    await api.log("old", label='Say "hi" \\ <b>`x`\n]; end')
    await api.log("new", supersedes=["old"])
    user = User(tmp_path / "home", url=http_server.url)

    mermaid, dot = [await asyncio.to_thread(user.text, "show", "new", "--format", name) for name in ("mermaid", "dot")]

    assert mermaid.splitlines()[2:4] == [
        '  n1["decision · superseded<br>Say #34;hi#34; #92; #60;b#62;#96;x#96; #93;#59; end"]',
        "  n1 ==>|superseded by| n0",
    ]
    assert r'n1 [label="decision · superseded\nSay \"hi\" \\ <b>`x` ]; end" shape=box]' in dot
    assert 'n1 -> n0 [label="superseded by" style=bold]' in dot


async def test_the_link_to_browser_finds_a_node_whatever_its_id_holds(api):
    id = '"}) $tenant \\u0022 \\ é😀'
    await api.draw(f"cause>{id}>effect")

    for named in (id, None):
        [query] = parse_qs(urlsplit(browser_link("http://localhost/browser/", api.tenant, named)).query)["arg"]
        assert len(await api.cypher(query)) == (3 if named else 0)


async def test_the_queries_to_paste_each_find_something_in_the_demo(api):
    await add_demo(api.database)
    queries = [text for language, text in blocks("docs/explorer.md") if language == "cypher"]

    assert queries
    assert [text for text in queries if not await api.cypher(text.replace("'default'", "$tenant"))] == []
