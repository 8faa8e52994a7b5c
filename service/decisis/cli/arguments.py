"""Argument validators, which run before any service is started."""

import json

from typer import BadParameter


def fraction(value: float | None) -> float | None:
    # A range would let NaN through, since no comparison with it is true.
    if value is not None and not 0 <= value <= 1:
        raise BadParameter(f"{value} is not a number from 0 to 1.")
    return value


def moment(text: str | None) -> str | None:
    """In ISO 8601 and UTC."""
    if text is None:
        return None
    from decisis.model.times import read_time

    try:
        return read_time(text)
    except ValueError as error:
        raise BadParameter(f"it {error}.") from None


def json_value(option: str, text: str | None) -> object:
    try:
        value = None if text is None else json.loads(text)
        json.dumps(value, allow_nan=False)
    except RecursionError:
        raise BadParameter("it is nested too deeply.", param_hint=repr(option)) from None
    except ValueError as error:
        raise BadParameter(
            f'it is not JSON ({error}). Write it like {{"minutes": 12}}.', param_hint=repr(option)
        ) from None
    return value
