import pytest

from decisis.core.review.dependencies import added_dependencies, product_names
from decisis.core.review.excerpts import MOST_PASSAGES, excerpts_of
from decisis.core.review.patch import ChangedFile


def changed(path, *lines, removed=()):
    return ChangedFile(path, dict(enumerate(lines, 1)), list(removed))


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


def test_only_new_words_that_somebody_wrote_are_reviewed():
    files = [
        changed("jobs.py", "startHTTPWorker(task_queue, 3)", "moved line here", removed=["moved line here"]),
        changed("package-lock.json", "many words of a tool"),
        changed("docs/adr/0002-jobs.md", "We turned down Temporal"),
    ]
    messages = ["Run jobs\n\nDecision: pool\nSigned-off-by: Tester", "Merge branch 'temporal'", 'Revert "Use Temporal"']

    found = excerpts_of(files, messages)

    assert ([excerpt.text for excerpt in found.excerpts], found.notes) == (
        ["Run jobs", "start HTTP Worker task queue"],
        [],
    )


def test_a_sample_keeps_the_dependencies_and_takes_from_every_file():
    long = changed("a.py", *["word " * 60] * 500)
    short = [changed(f"b{number}.py", "three new words") for number in range(20)]

    found = excerpts_of([long, *short, changed("requirements.txt", "celery")], [])

    assert len({excerpt.source.path for excerpt in found.excerpts}) == 22
    assert found.is_sampled and f"sampled: {MOST_PASSAGES} of 520 passages of added lines." in found.notes[0]
