"""The templates, and the functions that they may call."""

import json
from urllib.parse import urlencode

from jinja2 import Environment, PackageLoader, StrictUndefined

from decisis.client.lineage import caption_of
from decisis.client.replacements import replacements_of
from decisis.model.enums import RETIRED, Result, Status
from decisis.model.quoting import escaped_id
from decisis.model.states import is_reported, status_of
from decisis.model.text import count
from decisis.server.web.labels import words_for
from decisis.server.web.markdown import excerpt
from decisis.server.web.naming import name_of, number_of, short_id_of
from decisis.server.web.values import facts_of


def address(path: str, /, **parameters: object) -> str:
    query = urlencode({name: value for name, value in parameters.items() if value not in (None, "")})
    return f"{path}?{query}" if query else path


TEMPLATES = Environment(
    loader=PackageLoader("decisis.server.web"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
TEMPLATES.globals |= {
    "RETIRED": RETIRED,
    "Result": Result,
    "Status": Status,
    "address": address,
    "caption_of": caption_of,
    "escaped_id": escaped_id,
    "facts_of": facts_of,
    "is_reported": is_reported,
    "name_of": name_of,
    "number_of": number_of,
    "replacements_of": replacements_of,
    "short_id_of": short_id_of,
    "status_of": status_of,
    "words_for": words_for,
}
TEMPLATES.filters.update(
    counted=count,
    excerpt=excerpt,
    json=lambda value, indent=None: json.dumps(value, ensure_ascii=False, indent=indent),
    moment=lambda time: f"{time[:10]} {time[11:19]}",
    number="{:,}".format,
    percent=lambda share: "" if share is None else f"{share:.0%}",
)
