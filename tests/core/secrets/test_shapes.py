import string

import pytest

from decisis.core.secrets.redactor import Redactor
from decisis.core.secrets.shapes import find_secrets
from decisis.model.ids import new_id, new_key_secret
from decisis.model.text import headline
from tests.core.secrets.samples import CARD, GROUPED_CARD, HEX, KEY_LINES, LONG_TOKEN, TOKEN, drawn, with_check_digit

SECRETS = [
    ("github-pat", TOKEN),
    ("github-fine-grained-pat", f"github_pat_{drawn(22)}_{drawn(59)}"),
    ("gitlab-pat", "glpat-" + drawn(20)),
    ("stripe-access-token", "sk_live_" + drawn(24)),
    ("slack-bot-token", f"xoxb-{drawn(12, string.digits)}-{drawn(13, string.digits)}-{drawn(24)}"),
    ("slack-webhook-url", f"hooks.slack.com/services/T{drawn(8).upper()}/B{drawn(10).upper()}/{drawn(24)}"),
    ("gcp-api-key", "AIza" + drawn(35)),
    ("anthropic-api-key", f"sk-ant-api03-{drawn(93)}AA"),
    ("openai-api-key", LONG_TOKEN),
    ("aws-access-key", "AKIA" + drawn(16, string.ascii_uppercase)),
    ("decisis-key", new_key_secret("default")),
    ("card-number", GROUPED_CARD),
    ("card-number", GROUPED_CARD.replace(" ", "-")),
    ("private-key", "\n".join(KEY_LINES)),
    ("private-key", "\\n".join(KEY_LINES)),
    ("private-key", " ".join(KEY_LINES)),
    ("private-key", "\r\n".join(KEY_LINES[:3])),
]


@pytest.mark.parametrize(
    "around", ["{}", "Use {}.", "Zoë \ud800 ({}), then", '"{}"', "`{}`", "KEY={}\n", "line\\n{}", "鍵は{}です"]
)
@pytest.mark.parametrize(("kind", "secret"), SECRETS, ids=[kind for kind, _ in SECRETS])
def test_a_secret_is_replaced_wherever_it_stands_in_prose(kind, secret, around):
    redacted = Redactor()(around.format(secret))

    assert redacted == around.format(f"[REDACTED:{kind}]")
    assert not find_secrets(redacted)


@pytest.mark.parametrize(
    ("text", "secret", "kind"),
    [
        ("postgres://app:{}@db.internal/orders", "hunter22", "password"),
        ("redis://:{}@cache:6379", "p@ss!" + drawn(5), "password"),
        ("jdbc:mysql://db/x?user=app&password={}&ssl=1", drawn(9), "password"),
        ("aws_secret_access_key = {}", drawn(40), "aws-secret-key"),
        ("Refund to the card {}.", CARD, "card-number"),
        ("Paid with Amex {}", with_check_digit("37" + drawn(12, string.digits)), "card-number"),
    ],
)
def test_only_the_secret_part_goes(text, secret, kind):
    redacted = Redactor()(text.format(secret))

    assert redacted == text.format(f"[REDACTED:{kind}]")
    assert not find_secrets(redacted)


@pytest.mark.parametrize(
    "text",
    [
        f"Datadog: {drawn(40, HEX)}, and the cache key = {drawn(64, HEX)}",
        f"{new_id()} 3f2b8c1e-9d4a-4b7e-8a21-5c6d7e8f9a0b sha256:{drawn(64, HEX)}",
        f"Order {CARD} was paid by card",
        f"Invoice no. {GROUPED_CARD}",
        f"Shipped {CARD} and 1700000000000000",
        f"card {CARD[:-1]}{(int(CARD[-1]) + 1) % 10}",
        f"DE89 {GROUPED_CARD} 00",
        "Set $API_KEY, or token=${GITHUB_TOKEN}, or <your-token>",
        *(
            f"postgres://app:{one}@db/x"
            for one in ("$PASSWORD", "${PW}", "<password>", "password", "****", "{pw}", "DB_PASS")
        ),
        "ghp_" + "x" * 36,
        "AKIA" + "IOSFODNN7EXAMPLE",
        "https://example.com:8443/a@b, git@example.com:a/b.git and docker://nginx:1.25@sha256:abc",
        f"The file begins with {KEY_LINES[0]} and is kept in the vault.",
    ],
)
def test_what_only_resembles_a_secret_stays(text):
    assert Redactor()(text) == text


def test_a_headline_that_ends_within_a_secret_loses_that_part():
    redact, text = Redactor(), f"Use https://example.com/?key=ghp_{drawn(36)}".rjust(125, "a")
    redact(text)

    assert redact(headline(text)).endswith("?key=[REDACTED:github-pat]…")


@pytest.mark.slow
def test_nothing_in_the_public_data_is_taken_for_a_secret(shared):
    files = [file for file in shared.rglob("*") if file.is_file() and file.suffix in (".md", ".jsonl", ".json", ".csv")]

    assert files
    assert [file.name for file in files if find_secrets(file.read_text(errors="replace"))] == []
