"""Reads the dates of one sheet or folder together, since some show whether the day or the month comes first."""

from collections.abc import Callable, Iterable

from decisis.model.times import read_time, readings_of

ORDERS = ("dmy", "mdy", "ymd")


class AmbiguousDate(ValueError):
    pass


class Dates:
    def __init__(self, written: Iterable[str], order: str | None) -> None:
        self._has_given_order = order is not None
        self._orders = {order} if order else set(ORDERS)
        for text in () if order else written:
            readings = readings_of(text)
            # A date with its year in front says nothing of those with the year at the end.
            if readings and "" not in readings:
                self._orders &= readings.keys()

    def read(self, text: str, warn: Callable[[str], None]) -> str:
        """Returns ISO 8601 in UTC. Raises ValueError, with a complete message."""
        readings = readings_of(text)
        if not readings:
            raise ValueError(f"{text[:60]!r} is not a date. Write it as YYYY-MM-DD.")
        fitting = {moment for order, moment in readings.items() if order in ("", *self._orders)}
        if self._has_given_order and not fitting:
            raise AmbiguousDate(f"The date {text[:60]!r} does not fit that --date-order. Write it as YYYY-MM-DD.")
        moments = fitting or set(readings.values())
        if len(moments) > 1:
            flags = " or ".join(f"--date-order {order}" for order in readings)
            raise AmbiguousDate(f"The date {text[:60]!r} could have the day or the month first. Say which: {flags}.")
        local, _, zone = moments.pop().partition(" ")
        try:
            return read_time(f"{local} {zone}")
        except ValueError:
            warn(f"the time zone {zone[:60]!r} is unknown or ambiguous, so the time is read as UTC. Write an offset")
            return read_time(local)


def is_date(text: str) -> bool:
    return bool(readings_of(text))
