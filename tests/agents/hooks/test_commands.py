from pathlib import Path

import pytest

from decisis.agents.hooks.commands import commands_in, message_of, packages_of


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        ("npm install -D @temporalio/client@^1.9 lodash 2>&1 | tail -5", "@temporalio/client lodash"),
        ("cd web && pnpm --filter app add zod; yarn workspace api add pg", "zod pg"),
        ("npm i -w api redis > log", "redis"),
        ("CI=1 sudo /usr/bin/npm add github:owner/thing", "thing"),
        ("uv add --group dev 'celery[redis]>=5' \\\n  kombu==5.3", "celery kombu"),
        ("# It's needed.\nuv pip install pika # For queues.\nls", "pika"),
        (".venv/bin/python3.12 -m pip install -r requirements.txt -U temporalio", "temporalio"),
        ("pip install git+https://example.com/org/huey.git@main", "huey"),
        ("go get go.temporal.io/sdk@latest", "go.temporal.io/sdk"),
        ("cargo add tokio --features full,macros serde", "tokio serde"),
        ("bundle add sidekiq -g production", "sidekiq"),
        ("composer require monolog/monolog:^3", "monolog/monolog"),
        ("dotnet add Api.csproj package Dapper --version 2.1", "Dapper"),
        ("flutter pub add dev:mockito", "mockito"),
        ("npm test", ""),
        ("npm install && npm run add thing", ""),
        ("npm install -g typescript", ""),
        ("pip install -e . ./vendor/x dist/x.whl $NAME", ""),
        ("go get -u ./... all", ""),
        ("echo 'npm install redis' && grep 'uv add redis' README.md", ""),
        ("cat > README.md <<'EOF'\nDon't forget:\nnpm install redis\nEOF\nuv add httpx", "httpx"),
        ("uv add httpx; echo 'open", "httpx"),
    ],
)
def test_the_packages_that_a_script_installs(script, expected):
    assert [name for command in commands_in(script, Path()) for name in packages_of(command)] == expected.split()


def test_each_command_has_its_folder():
    script = "cd a && one; (cd b; two) && three\ngit -c x=y -C c status; cd /d || exit"

    assert [str(command.folder) for command in commands_in(script, Path("/"))] == ["/a", "/a/b", "/a", "/a/c", "/d"]


@pytest.mark.parametrize(
    "script",
    [
        """git commit -am 'Use "it"' -m 'Decision: ADR 2'""",
        """git commit -m "$(cat <<'EOF'\nUse "it"\n\nDecision: ADR 2\nEOF\n)\"""",
        """git commit -F - <<EOF\nUse "it"\n\nDecision: ADR 2\nEOF""",
    ],
)
def test_a_commits_message_is_read_however_it_is_given(script):
    assert message_of(next(commands_in(script, Path()))) == 'Use "it"\n\nDecision: ADR 2'
