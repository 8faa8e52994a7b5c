"""Reads a date and time as people write them, and refuses those that could be read in two ways."""

import re
import unicodedata
from contextlib import suppress
from datetime import UTC, datetime, timedelta, timezone
from email.utils import parsedate_to_datetime
from functools import cache, lru_cache
from zoneinfo import ZoneInfo, available_timezones

from decisis.model.vocabulary import fold

_OFFSET = r"(?:(?:UTC|GMT) ?[+-]|\+|(?<= )-|-(?=\d\d))\d\d?(?::?\d\d)?"
_LOCALES = ("en", "de", "de_AT", "fr", "es", "pt", "nl", "it", "ru")
_NUMBERS = re.compile(r"(?<![\d:])(\d{4}|\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d?)(?![\d:])")
_CLOCK = re.compile(
    r"(?:T|\b)(?P<clock>\d\d?:\d\d(?::\d\d(?:\.\d+)?)?(?: ?[AP]\.?M\b\.?)?)(?: ?(?:Uhr|uur|hrs|h)\b)?"
    # A word after the time is taken for its zone if it has a capital letter or ends the text.
    rf"(?:,? ?(?P<zone>{_OFFSET}(?!\d)|(?-i:[A-ZА-Я])[^\W\d]*(?:/\w+)*|[^\W\d]+$))?",  # noqa: RUF001
    re.IGNORECASE,
)
_ZONE_IN_BRACKETS = re.compile(r"(:\d\d(?i: ?[AP]\.?M\.?)?) ?\(([A-Z][A-Za-z/_ ]*(?:[+-][\d:]+)?)\)")
_WITH_A_NAME = (
    r"\b(?P<y>\d{4}) m(?P<m>\d+) (?P<d>\d\d?)\b",
    r"\b(?P<d>\d\d?) m(?P<m>\d+) (?P<y>\d{4}|\d\d)\b",
    r"\bm(?P<m>\d+) (?P<d>\d\d?) (?P<y>\d{4}|\d\d)\b",
    r"^m(?P<m>\d+) (?P<y>\d{4})$",
)
_EXCEL_EPOCH = datetime(1899, 12, 30, tzinfo=UTC)
_PART = r"(\d+|[A-Z]+)(?:ST|ND|RD|TH)?[\s,./-]+"
_ALONE = re.compile(rf"(?:(?:MON|TUE|WED|THU|FRI|SAT|SUN), )?{_PART}{_PART}(\d+)(?:(?:,?\s+(?:AT\s+)?|T)(.+))?")
# An email's date has its own rules, by which CST is North American.
_EMAIL_DATE = re.compile(r"[A-Z]{3}, \d\d? [A-Z]{3} \d{4} [\d:]+ ([+-]\d{4}|[ECMP][SD]T|GMT|UTC?)( .*[^\d])?")
# The Philippines and Cuba also use PST and CDT, which almost everywhere mean the North American zones.
_IGNORED_ZONES = {"Asia/Manila", "America/Havana", "Cuba"}


class _Unclear(Exception):
    """The text is a date, but its meaning would have to be guessed."""


def read_time(text: str) -> str:
    """Returns ISO 8601 in UTC. Raises ValueError, with a reason that is meant to follow the field's name."""
    try:
        moment = _parse(text.strip().upper())
        return (moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)).isoformat()
    except _Unclear as reason:
        raise ValueError(f"is {text[:60]!r}, {reason}") from None
    except (ValueError, OverflowError):
        raise ValueError(f"is {text[:60]!r}, which is not a date: write it as YYYY-MM-DD") from None


def _parse(spelled: str) -> datetime:
    if re.match(r"\d{9}", spelled):
        # Python takes any character for the T, and would read some counts of milliseconds as a day in the 1700s.
        raise ValueError(spelled)
    try:
        return datetime.fromisoformat(spelled)
    except ValueError:
        pass
    if _EMAIL_DATE.fullmatch(spelled):
        return parsedate_to_datetime(spelled)

    # Unlike a date in a record, this one has to stand alone, and to have its day and its century.
    first, second, third, clock = (
        alone.groups("") if (alone := _ALONE.fullmatch(" ".join(spelled.split()))) else [""] * 4
    )
    is_whole = 4 in (len(first), len(third)) and (not clock or _CLOCK.fullmatch(clock))
    moments = set(readings_of(f"{first}/{second}/{third} {clock}").values()) if is_whole else set()
    if len(moments) > 1:
        raise _Unclear("which could have the day or the month first: write it as YYYY-MM-DD")
    [moment] = moments
    local, _, zone = moment.partition(" ")
    naive = datetime.fromisoformat(local)
    return naive.replace(tzinfo=timezone(_utc_offset(zone, naive.year))) if zone else naive


def readings_of(written: str) -> dict[str, str]:
    """Returns the local time and its zone for each possible order, or under "" if the spelling leaves no doubt."""
    written = _ZONE_IN_BRACKETS.sub(r"\1 \2", written)
    opening, bracket, _ = written.partition("(")
    if bracket and (first_date := readings_of(opening)):
        return first_date  # The remark may hold the date of an update.
    text = unicodedata.normalize("NFKC", written).strip().lstrip("'")
    text = re.sub("[\u2010-\u2015\u2212]", "-", text)
    text = re.sub(r"(\d{4}) ?[年년] ?(\d+) ?[月월] ?(\d+) ?[日일]?", r"\1-\2-\3 ", text)
    if re.fullmatch(r"[2-6]\d{4}(\.\d+)?", text):
        # This is Excel's count of days, which a date becomes when its cell loses its format.
        return {"": (_EXCEL_EPOCH + timedelta(seconds=round(float(text) * 86_400))).replace(tzinfo=None).isoformat()}
    clock, zone = found.groups("") if (found := _CLOCK.search(text)) else ("", "")
    zone = "" if zone.isalpha() and month_of(fold(zone)) else zone
    if numbers := _NUMBERS.search(text):
        first, separator, second, third = numbers.groups()
        days = {"dmy": (third, second, first), "mdy": (third, first, second)}
        if len(first) == 4:
            days = {"": (first, second, third)}
        elif len(third) == 2 and separator == "-":
            days["ymd"] = (first, second, third)
    elif re.search(r"\d", text) and (named := _with_month_named(_CLOCK.sub(" " if zone else r" \g<zone>", text))):
        days = {"": named}
    elif compact := re.fullmatch(r"(\d{4})(?:(\d\d)(\d\d)|-(\d\d))", text):
        days = {"": (compact[1], compact[2] or compact[4], compact[3] or "1")}
    else:
        return {}

    readings = {}
    for order, (year, month, day) in days.items():
        century = "" if len(year) != 2 else "19" if year >= "69" else "20"
        with suppress(ValueError):
            local = datetime.fromisoformat(f"{century}{year}-{month:0>2}-{day:0>2}T{_on_24_hours(clock)}").isoformat()
            readings[order] = f"{local} {zone}"
    return readings


def _with_month_named(text: str) -> tuple[str, str, str] | None:
    """Returns the year, month and day. The patterns see only the numbers, and each month as m1 to m12."""
    words = []
    for word in re.findall(r"\d+|[^\d ]+", fold(text)):
        if word.isdigit():
            words.append(word)
        elif month := month_of(word):
            words.append(f"m{month}")
    for pattern in _WITH_A_NAME:
        if found := re.search(pattern, " ".join(words)):
            return found["y"], found["m"], found.groupdict().get("d", "1")
    return None


def _on_24_hours(clock: str) -> str:
    hour, rest, half = (
        found.groups() if (found := re.match(r"(\d+)([:.\d]+) ?([AP]?)", clock.upper())) else ("0", ":00", "")
    )
    return f"{int(hour) % 12 + 12 * (half == 'P') if half else int(hour):02}{rest}"


@cache
def month_of(word: str) -> int | None:
    """Returns the one month whose name, in any of the languages, begins with the folded word."""
    months = {number for number, name in _month_names() if name.startswith(word)} if len(word) > 2 else set()
    return months.pop() if len(months) == 1 else None


@cache
def _month_names() -> set[tuple[int, str]]:
    from babel.dates import get_month_names  # Babel is slow to import, and most dates are numeric.

    # Excel writes Mrz for the German March, which Babel does not have.
    return {(3, "mrz")} | {
        (number, fold(name))
        for locale in _LOCALES
        for width in ("wide", "abbreviated")
        for context in ("format", "stand-alone")
        for number, name in get_month_names(width, context, locale).items()
    }


def _utc_offset(zone: str, year: int) -> timedelta:
    if zone in ("Z", "UTC", "GMT"):
        return timedelta()
    if found := re.search(r"([+-])(\d\d??):?(\d\d)?$", zone):
        return int(f"{found[1]}1") * timedelta(hours=int(found[2]), minutes=int(found[3] or 0))
    offsets = {offset for name, offset in _zone_abbreviations(year) if name == zone}
    if len(offsets) != 1:
        problem = "has several meanings" if offsets else "is not known"
        raise _Unclear(f"whose time zone {problem}: write an offset, such as +02:00")
    return offsets.pop()


@lru_cache
def _zone_abbreviations(year: int) -> set[tuple[str, timedelta]]:
    """Returns each abbreviation that the IANA database has for that year, with each offset that it stood for."""
    moments = (datetime(year, month, 15, tzinfo=zone) for zone in _zones() for month in range(1, 13))
    return {(str(moment.tzname()).upper(), moment.utcoffset() or timedelta()) for moment in moments}


@cache
def _zones() -> list[ZoneInfo]:
    return [ZoneInfo(name) for name in available_timezones() - _IGNORED_ZONES]
