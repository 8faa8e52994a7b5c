"""Finds the secrets in a text by their shape, in linear time and without the network.

Providers' tokens are found by Kingfisher's rules. The patterns here add what those miss in prose.
"""

import re
import threading
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from kingfisher_sdk import Rules, Scanner, shannon_entropy


class Secret(NamedTuple):
    start: int
    end: int
    kind: str


# No secret is shorter than a URL with a password of one letter.
_SHORTEST = len("a://:b@c")

# Kingfisher's rules are written for code, where a token ends at a quote or a space. In prose, any punctuation ends one.
_PUNCTUATION = re.compile(rb"[^\w.:/+=~|%-]|(?<![.:])[.:]++(?!\w)|-----")
# As in pasted JSON.
_ESCAPED_SPACE = re.compile(r"\\[nrt]")
_SHORTEST_TOKEN = 20

# A key that was pasted without its last line ends with the last line that looks like a part of it.
_KEY_START = re.compile(r"-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----")
_KEY_REST = re.compile(
    r"""(?:[\s>"',]*+(?:Proc-Type|DEK-Info|Version|Comment):(?:(?!\ \ )[^\n]){0,100}+){0,5}+
        (?:[\s>"',]*+[A-Za-z0-9+/=]{16,}+)++
        (?:[\s>"',A-Za-z0-9+/=]{0,80}+-----END\ [A-Z0-9\ ]{0,50}-----)?""",
    re.VERBOSE,
)
_PASSWORDS = [
    # A password may hold an @ that nobody escaped, so it runs to the last one before the host.
    re.compile(r"://[^\s:/?#\[\]\"'`]{0,200}+:([^\s/?\"`]{1,200})@(?!sha\d+:)(?=[\w\[])"),
    re.compile(r"[?&;](?i:password|passwd|pwd)=([^\s&;\"'`]{0,200}[^\s&;\"'`.,)])"),
]
_PLACEHOLDER = re.compile(
    r"[$%<{\[(*.…•#].*|x+|[A-Z]+(?:_[A-Z]+)+|(?i:.*(?:your|example|redacted|placeholder).*"
    r"|(?:my|the|db|some)?[_-]?(?:pass(?:word|wd)?|pwd?|secret|token|key|change[_-]?me)|x-oauth-basic)"
)
_TOKENS = {
    "decisis-key": re.compile(r"\b(dk_[0-9a-f]{12}_[0-9a-f]{40})\b"),
    # Kingfisher reports the halves of an AWS key only as a pair.
    "aws-access-key": re.compile(r"\b((?:AKIA|ASIA)[A-Z0-9]{16})\b"),
    "aws-secret-key": re.compile(r"(?i:secret[ _-]?access[ _-]?key|aws[ _-]secret(?:[ _-]key)?)\W{1,6}([\w/+]{40})\b"),
    "azure-key": re.compile(r"(?:Account|SharedAccess)Key=([A-Za-z0-9/+]{40,88}={0,2})"),
    # It also knows these by their exact lengths only, which the providers change.
    "anthropic-api-key": re.compile(r"(?<![\w-])(sk-ant-[a-z]{3,5}\d\d-[\w-]{20,}+)"),
    "openai-api-key": re.compile(r"(?<![\w-])(sk-(?:proj|svcacct|admin)-[\w-]{32,}+)"),
    "stripe-webhook-secret": re.compile(r"\b(whsec_[A-Za-z0-9]{32,}+)"),
}
_LEAST_ENTROPY = 3.0

_MANY_DIGITS = re.compile(r"[0-9][0-9 -]{13}")
_DIGITS = re.compile(
    r"(?<![\w.+/-])(?<!\d )([2-6]\d{3}([ -]?)(?:\d{4}\2\d{4}\2\d{4}|\d{6}\2\d{4,5}))(?![\w/]|[.-]\d| \d{4}\b)", re.ASCII
)
# Visa, Mastercard, Discover, JCB and UnionPay have 16 digits, American Express 15, and Diners Club 14.
_ISSUERS = re.compile(r"(?=\d{16}$)(?:4|5[1-5]|2[2-7]|6011|6[245]|35)|(?=\d{15}$)3[47]|(?=\d{14}$)3[068]")
_CARD_WORD = re.compile(
    r"(?i:card(?!i)|visa|amex|american express|(?<![a-z])(?:cc|pan|cvv|cvc|exp|expires|expiry|credit|debit)(?![a-z]))"
)
_OTHER_NUMBER = re.compile(
    r"(?i:(?<![a-z])(?:order|invoice|ticket|tracking|ref|reference|serial|transaction|id)"
    r"[\W_]{0,3}(?:number|no|nr|id)?[\W_]{0,4}$)"
)
_NEARBY = 40
# JSON may hold a card number as an integer.
CARD_SIZED = range(10**13, 10**16)

_loading = threading.Lock()
_scanner: Scanner | None = None


def load_rules(cache: Path | None = None) -> Scanner:
    """It takes seconds to compile the rules, and a tenth of that to read them from the cache."""
    global _scanner
    with _loading:
        _scanner = _scanner or Scanner(Rules(cache_dir=cache), base64=False)
        return _scanner


def are_rules_loaded() -> bool:
    return _scanner is not None


def find_secrets(text: str, name: str = "") -> list[Secret]:
    """In order, and none overlaps another. `name` is the key under which the text stands."""
    if len(text) < _SHORTEST:
        return []
    spaced = _ESCAPED_SPACE.sub("  ", text)
    found = [*_private_keys(spaced), *_passwords(text), *_cards(spaced, name)]
    if max(map(len, text.split()), default=0) >= _SHORTEST_TOKEN:
        # With one byte for each character, an offset into the bytes is one into the text.
        plain = spaced.encode("ascii", "replace")
        found += [*_own_tokens(plain.decode()), *_providers_tokens(plain)]
    merged: list[Secret] = []
    for secret in sorted(found, key=lambda secret: (secret.start, -secret.end)):
        if merged and secret.start < merged[-1].end:
            merged[-1] = merged[-1]._replace(end=max(secret.end, merged[-1].end))
        else:
            merged.append(secret)
    return merged


def _private_keys(text: str) -> Iterator[Secret]:
    end = 0
    for start in _KEY_START.finditer(text):
        if start.start() >= end and (rest := _KEY_REST.match(text, start.end())):
            yield Secret(start.start(), end := rest.end(), "private-key")


def _passwords(text: str) -> Iterator[Secret]:
    for pattern in _PASSWORDS:
        for match in pattern.finditer(text):
            if not _PLACEHOLDER.fullmatch(match[1]):
                yield Secret(*match.span(1), "password")


def _own_tokens(text: str) -> Iterator[Secret]:
    for kind, pattern in _TOKENS.items():
        for match in pattern.finditer(text):
            if _looks_random(match[1]):
                yield Secret(*match.span(1), kind)


def _looks_random(token: str) -> bool:
    is_sample = any(word in token.lower() for word in ("example", "xxxxxx", "your-", "your_"))
    return not is_sample and shannon_entropy(token.encode()) >= _LEAST_ENTROPY


def _providers_tokens(text: bytes) -> Iterator[Secret]:
    scanner = _scanner or load_rules()
    words = _PUNCTUATION.sub(lambda match: b" " * len(match[0]), text)
    for finding in scanner.scan(words):
        start, end = finding.location["start_offset"], finding.location["end_offset"]
        # Some rules take any hash that follows a provider's name. A token has to be known without its surroundings.
        if finding.visible and any(alone.visible for alone in scanner.scan(words[start:end])):
            yield Secret(start, end, _kind_of(finding.rule_id))


def _kind_of(rule: str) -> str:
    """betterleaks.resend-api-key.1 is resend-api-key, and veles.secrets/sendgrid is sendgrid."""
    return rule.split(".")[1].rpartition("/")[2]


def _cards(text: str, name: str) -> Iterator[Secret]:
    """One in ten of all numbers has a valid check digit, so a number also has to be grouped, or be called a card."""
    # The second pattern is several times as slow as the first.
    for match in _DIGITS.finditer(text) if _MANY_DIGITS.search(text) else ():
        digits = match[1].replace(match[2], "")
        if not (_ISSUERS.match(digits) and _has_check_digit(digits)):
            continue
        start, end = match.span(1)
        before = f"{name} {text[max(0, start - _NEARBY) : start]}"
        if not _OTHER_NUMBER.search(before) and (
            match[2] or _CARD_WORD.search(f"{before} {text[end : end + _NEARBY]}")
        ):
            yield Secret(start, end, "card-number")


def _has_check_digit(digits: str) -> bool:
    """Luhn's formula."""
    weighted = (int(digit) * (1 + place % 2) for place, digit in enumerate(reversed(digits)))
    return sum(sum(divmod(value, 10)) for value in weighted) % 10 == 0
