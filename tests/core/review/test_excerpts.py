from dataclasses import replace

import pytest

from decisis.core.review.dependencies import added_dependencies, product_names
from decisis.core.review.excerpts import MOST_PASSAGES, excerpts_of
from decisis.core.review.patch import ChangedFile


def changed(path, *lines, removed=()):
    return ChangedFile(path, dict(enumerate(lines, 1)), list(removed), before=list(removed), after=list(lines))


def whole(path, text):
    return replace(changed(path, *text.split("\n")), is_from_top=True)


@pytest.mark.parametrize(
    ("path", "line"),
    [
        ("web/package.json", '"@temporalio/client": "^1.11.0",'),
        ("composer.json", '"temporal/sdk": "^2.11"'),
        ("requirements-dev.txt", "temporalio[grpc]==1.9.0  # jobs"),
        ("requirements/base.in", "temporalio"),
        ("pyproject.toml", '"temporalio>=1.9",'),
        ("pyproject.toml", 'dependencies = ["httpx", "temporalio"]'),
        ("pyproject.toml", 'temporalio = "^1.9"'),
        ("Cargo.toml", 'temporal-sdk = { git = "https://example.com/sdk" }'),
        ("go.mod", "go.temporal.io/sdk v1.30.0"),
        ("pom.xml", "<artifactId>temporal-sdk</artifactId>"),
        ("build.gradle.kts", 'implementation("io.temporal:temporal-sdk:1.27.0")'),
        ("gradle/libs.versions.toml", 'flow = { module = "io.temporal:temporal-sdk", version = "1.27.0" }'),
        ("Gemfile", "gem 'temporalio', '~> 0.2'"),
        ("Jobs.csproj", '<PackageReference Include="Temporalio" Version="1.4.0" />'),
        ("Dockerfile", "FROM --platform=linux/amd64 temporalio/server:1.26 AS jobs"),
        ("docker-compose.yml", "image: temporalio/auto-setup:1.26"),
    ],
)
def test_a_new_dependency_is_found_by_its_name_and_an_upgrade_is_not(path, line):
    found = added_dependencies(changed(path, line))

    assert "temporal" in [name for package in found for name in product_names(package)]
    assert added_dependencies(changed(path, line, removed=[line.replace("1", "0")])) == {}


def test_the_other_lines_of_a_manifest_are_no_dependencies():
    assert added_dependencies(changed("package.json", '"version": "1.2.0",', '"test": "jest",')) == {}
    assert added_dependencies(changed("pyproject.toml", 'name = "shop"', 'requires-python = ">=3.11"')) == {}
    assert added_dependencies(changed("go.mod", "go.temporal.io/api v1.4.0 // indirect")) == {}


@pytest.mark.parametrize(
    ("path", "text", "names"),
    [
        ("pyproject.toml", "[project]\nkeywords = ['kafka']\ndependencies = ['a;os_name==\"nt\"']", "a"),
        ("pyproject.toml", "[dependency-groups]\ndev = ['a', {include-group = 'kafka'}]", "a"),
        ("pyproject.toml", "[tool.poetry.group.x.dependencies]\npython = '3'\na = [{version = '1'}]", "a"),
        ("pyproject.toml", "[tool.setuptools]\npackages = ['kafka']\n[tool.x]\nkafka = true", ""),
        ("Pipfile", "[packages]\na = '*'\n[dev-packages]\nb = {}\n[requires]\npython_version = '3'", "a b"),
        ("Cargo.toml", "[features]\nkafka = []\n[target.x.dependencies]\nb = {package = 'a'}", "a"),
        ("package.json", '{"config": {"kafka": "1"}, "devDependencies": {"a": "file:..", "c": "npm:b@1"}}', "a b"),
        ("setup.cfg", "[metadata]\nkeywords =\n kafka\n[options]\ninstall_requires =\n a>1\n b", "a b"),
        ("setup.py", "REQUIRED = ['a']\nsetup(keywords=['kafka'], extras_require={'x': ['b']})", "a b"),
        ("environment.yml", "channels:\n- kafka\ndependencies:\n- forge::a=1\n- pip:\n  - b==1", "a b"),
        ("pom.xml", "<p xmlns='x'><groupId>kafka</groupId><dependency><groupId>a</groupId></dependency></p>", "a"),
        ("a.csproj", "<P><!-- <PackageReference Include='kafka'/> --><PackageReference\nInclude='a'/></P>", "a"),
        ("requirements.txt", "-e git+https://x.org/o/r.git@v1#egg=a\ngit+ssh://git@x.org/o/b.git@v1", "a b"),
        ("requirements.txt", "a @ https://x.org/kafka.zip\n-r kafka.txt\n# kafka\nb==1 \\\n --hash=x", "a b"),
        ("Dockerfile", "FROM registry.local:5000/a:7 AS kafka\nFROM kafka\nfrom ${REGISTRY}/b@sha256:1", "a b"),
        ("Dockerfile", "ARG BASE=a:7\nFROM $BASE\nFROM ${OTHER:-b:1}", "a b"),
        ("compose.yml", "x:\n  image: 'registry.local:5000/a:7'\n  # image: kafka", "a"),
    ],
)
def test_a_whole_manifest_gives_what_it_declares_and_nothing_else(path, text, names):
    assert sorted(added_dependencies(whole(path, text))) == names.split()


def test_keywords_are_no_dependencies_in_a_part_of_a_manifest_either():
    assert added_dependencies(changed("pyproject.toml", 'keywords = ["kafka"]', "keywords = [", '"kafka",')) == {}


@pytest.mark.parametrize("path", ["docs/2fa.md", "docs/404.md", "docs/01-intro.md", "blog/2025-01-02-news.md"])
def test_a_page_whose_name_begins_with_a_digit_is_not_taken_for_an_adr(path):
    files = [changed(name, "three new words") for name in (path, "docs/0002-jobs.md", "adr/2-jobs.md")]

    assert [excerpt.source.path for excerpt in excerpts_of(files, []).excerpts] == [path]


def test_a_long_message_is_read_to_its_end():
    assert excerpts_of([], ["word " * 400 + "Temporal"]).excerpts[-1].text.endswith("Temporal")


def test_only_new_words_that_somebody_wrote_are_reviewed():
    files = [
        changed("jobs.py", "startHTTPWorker(task_queue, 3)", "moved line here", removed=["moved line here"]),
        changed("package-lock.json", "many words of a tool"),
        changed("docs/adr/0002-jobs.md", "We turned down Temporal"),
    ]
    messages = ["Run jobs\n\nDecision: pool\nSigned-off-by: Tester", "Merge branch 'temporal'", 'Revert "Use Temporal"']

    found = excerpts_of(files, messages)

    assert ([excerpt.text for excerpt in found.excerpts], found.sampling) == (
        ["Run jobs", "start HTTP Worker task queue"],
        None,
    )


def test_a_sample_keeps_the_dependencies_and_takes_from_every_file():
    long = changed("a.py", *["word " * 60] * 500)
    short = [changed(f"b{number}.py", "three new words") for number in range(20)]

    found = excerpts_of([long, *short, changed("requirements.txt", "celery")], [])

    assert len({excerpt.source.path for excerpt in found.excerpts}) == 22
    assert f"sampled: {MOST_PASSAGES} of 520 passages of added lines." in found.sampling
