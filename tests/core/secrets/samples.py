"""Made-up secrets. They are built when the tests run, so that no file holds one."""

import random
import string


def drawn(length, alphabet=string.ascii_letters + string.digits):
    return "".join(random.Random(length).choices(alphabet, k=length))


def with_check_digit(digits):
    doubled = [int(digit) * (2 - place % 2) for place, digit in enumerate(reversed(digits))]
    return digits + str(-sum(value - 9 * (value > 9) for value in doubled) % 10)


HEX = "0123456789abcdef"
TOKEN, MARKER = "ghp_" + drawn(36), "[REDACTED:github-pat]"
LONG_TOKEN = "sk-proj-" + drawn(156)
CARD = with_check_digit("4" + drawn(14, string.digits))
GROUPED_CARD = " ".join(CARD[at : at + 4] for at in range(0, 16, 4))
KEY_LINES = [" ".join(["-----BEGIN RSA", "PRIVATE", "KEY-----"]), drawn(64), drawn(63) + "/", drawn(10) + "=="]
KEY_LINES.append(KEY_LINES[0].replace("BEGIN", "END"))
