import pytest

from decisis.core.decisions.paths import governing
from tests.support import Refused, ids


@pytest.mark.parametrize(
    ("glob", "governed", "others"),
    [
        ("src/db/**", ["src/db/a.py", "src/db/x/.env"], ["src/d", "src/dbx/a.py", "lib/src/db/a.py", "src/DB/a.py"]),
        ("./src/db", ["src/db", "src/db/x/a.py", "./src//db/a.py", "src\\db\\a.py"], ["src/db.py"]),
        ("src/db/", ["src/db/a.py"], ["db"]),
        ("src/db/*.py", ["src/db", "src/db/", "./src"], ["src/web", "src/db/x"]),
        ("src/*", ["src/a.py", "src/.env"], ["src/db/a.py"]),
        ("*.sql", ["a.sql"], ["db/a.sql"]),
        ("**/*.{sql,p[ly]}", ["a.sql", ".ci/x/a.py", "new\nline/a.pl"], ["a.sqlx", "a.pm"]),
        ("{api,web/*}/**/migrations", ["api/migrations/1.sql", "web/a/b/migrations/2"], ["web/migrations/1.sql"]),
        ("app/[id]/?.tsx", ["app/[id]/é.tsx", "app/d/a.tsx"], ["app/id/a.tsx"]),
        ("app/[user-id]/[[...all-of]]/*.[a-c]", ["app/[user-id]/[[...all-of]]/a.b"], ["app/u/a/a.b"]),
        ("#café (1)+$/**", ["#cafe\u0301 (1)+$/a"], ["#cafe (1)+$/a"]),
        ("**", ["a", ".b/c"], []),
        ("**/*a" * 60 + "*a" * 60 + "?", [], ["aa/" * 1_000 + "b"]),
    ],
    ids=lambda value: str(value)[:20],
)
async def test_what_a_glob_matches(api, glob, governed, others):
    await api.log("d", paths=[glob])

    found = await governing(api.database, [*governed, *others], None)

    assert found == ({"d": sorted(governed)} if governed else {})


async def test_the_most_specific_comes_first_and_only_what_stands(api, other_api):
    globs = ["src/db/pool.py", "src/db/*.py", "src/db/*", "src/db/**", "src/**", "**/*.py", "**"]
    await api.log_all(
        [{"id": f"d{9 - at}", "label": "d", "paths": ["docs/a/b/c/d", glob]} for at, glob in enumerate(globs)]
    )
    for status in ("PROPOSED", "REJECTED", "DEPRECATED"):
        await api.log(status, status=status, paths=["**"])
    await api.log("old", paths=["**"])
    await api.log("new", supersedes=["old"], paths=["docs/**"])
    await api.log("elsewhere", workspace="other", paths=["**"], status="COMPLETED")
    await other_api.log("foreign", paths=["**"])

    assert list(await governing(api.database, ["src/db/pool.py"], ["default"])) == [f"d{n}" for n in range(9, 2, -1)]
    assert list(await governing(api.database, ["a"], None)) == ["d3", "elsewhere"]


async def test_paths_are_changed_and_cleared_with_a_history(api):
    await api.log("d", paths=["a/**", "a/**"])
    await api.update("d", paths=["b/**"])
    assert await governing(api.database, ["a/1", "b/1"], None) == {"d": ["b/1"]}

    await api.update("d", paths=[])

    assert await governing(api.database, ["a/1", "b/1"], None) == {}
    stored = await api.decision("d", "paths history { changes { field before } }")
    assert stored["paths"] == []
    assert stored["history"][1]["changes"] == [{"field": "paths", "before": ["a/**"]}]


@pytest.mark.parametrize(
    ("paths", "said"),
    [
        (["src\\db"], "INVALID.*backslash"),
        (["/home/me/src"], "INVALID.*repository's root"),
        (["{a,../b}"], "INVALID.*repository's root"),
        (["./"], "INVALID.*repository's root"),
        (["!src"], "INVALID.*cannot exclude"),
        (["src/{a,b"], "INVALID.*without its partner"),
        (["[z-a]"], "INVALID.*not a set of characters"),
        (["a\nb"], "INVALID.*control characters"),
        (["{1..99999999999}"], "more than 200 globs"),
        (["{a,b}" * 90], "more than 200 globs"),
        (["a{1..150}", "b{1..150}"], "TOO_LARGE.*more than 200 globs"),
        ([f"{n}{'é' * 300}" for n in range(9)], "TOO_LARGE.*bytes"),
    ],
    ids=lambda value: str(value)[:20],
)
async def test_a_bad_glob_is_refused(api, paths, said):
    with pytest.raises(Refused, match=said) as refusal:
        await api.log("d", paths=paths)

    assert refusal.value.field == ["input", "paths"]


async def test_the_largest_paths_fit_the_index_beside_the_longest_names(api):
    paths = [f"{n:025}" for n in range(200)]
    await api.log("𝒅" * 200, workspace="𝒘" * 200, paths=paths)  # noqa: RUF001

    assert len(await governing(api.database, paths, None)) == 1


async def test_only_a_decision_takes_paths_and_those_of_a_learning_stay_internal(api):
    await api.note("The pool in src/db/pool.py leaks connections", "learning")
    [learning] = await api.consolidated()
    assert await api.cypher("MATCH (n:Learning {tenant: $tenant}) RETURN n.paths AS paths") == [
        {"paths": ["src/db/pool.py"]}
    ]

    changed = await api.update(learning["id"], "history { changes { field } }", rationale="Seen twice")

    assert "paths" not in str(changed)
    for paths in (["a"], []):
        with pytest.raises(Refused, match="its notes decide"):
            await api.update(learning["id"], paths=paths)


async def test_context_gives_the_decisions_whose_paths_overlap_its_patterns(api):
    for id, glob in {"file": "src/db/pool.py", "folder": "src/**", "sql": "**/*.sql", "web": "web/**"}.items():
        await api.log(id, paths=[glob])

    async def governed(*patterns, first=10):
        query = """query($patterns: [String!], $first: Int!) {
            context(topic: "pool", filePatterns: $patterns, first: $first) { decisions { id } moreDecisions } }"""
        answer = await api.ask(query, patterns=patterns, first=first)
        return ids(answer["decisions"]), answer["moreDecisions"]

    assert await governed("src/db/*.{py,sql}") == (["file", "folder", "sql"], 0)
    assert await governed("src\\db\\pool.py", first=1) == (["file"], 1)
    assert await governed("web") == (["web"], 0)
    assert await governed("[z-a]*", "/", "{", "{1..999}") == await governed() == ([], 0)
