"""Says which field each column of a decision log fills."""

import re
from collections.abc import Sequence

from decisis.importers.common.paths import PATH_LABELS
from decisis.model.errors import Invalid
from decisis.model.vocabulary import PARTS, fold, part_named, spellings

FIELDS = (
    *("id", "title", "decision", "context", "rationale", "consequences", "date", "status", "participants"),
    *("approvedBy", "tags", "domain", "chosen", "alternatives", "supersedes", "supersededBy", "links"),
    *("outcome", "outcomeNotes", "revisitAfter", "paths", "subjects", "metadata"),
)
_ONLY_IN_SHEETS = spellings(
    id="""id, decision id, decision no, decision number, no, nr, number, ref, reference, key, adr, nummer, numéro,
        番号, 编号, номер""",
    title="label, summary, decision summary, topic, thema",
    decision="description, decision description, details, decision details, content, beschreibung, descripción",
    domain="domain, category, area, kategorie, bereich, catégorie, categoría",
    outcome="outcome, result, ergebnis, résultat, resultado, resultaat, esito, результат",
    outcomeNotes="outcome notes, lessons learned",
    revisitAfter="revisit after, revisit, revisit date, review date, review by, next review",
    subjects="subjects",
    paths=", ".join(PATH_LABELS),
)
_RANKS = {word: rank for rank, word in enumerate([*PARTS, *_ONLY_IN_SHEETS])}
_MAY_REPEAT = ("participants", "tags", "subjects", "links", "metadata")


def field_named(name: str) -> str | None:
    if name.strip() in ("#", "№"):
        return "id"
    name = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)
    # Either half is enough in a name such as `Rationale / Why`.
    for words in (name, *name.split("/")):
        part = part_named(words) or _ONLY_IN_SHEETS.get(fold(re.sub(r"\(.*\)", "", words)))
        if (part := "alternatives" if part == "options" else part) in FIELDS:
            return part
    return None


class Columns:
    def __init__(self, pairs: Sequence[str]) -> None:
        """Each pair is COLUMN=FIELD, as given to --map."""
        self._mapped: dict[str, str] = {}
        for pair in pairs:
            column, _, name = pair.rpartition("=")
            field = "metadata" if fold(name) == "metadata" else field_named(name)
            if not column.strip() or field is None:
                raise Invalid(f"--map {pair} is not COLUMN=FIELD. The fields are {', '.join(FIELDS)}.")
            self._mapped[_key(column)] = field

    def score(self, cells: list[str]) -> int:
        """Counts the fields that a row names, which shows how much it looks like the header."""
        return len({self._mapped.get(_key(cell)) or field_named(cell) for cell in cells if len(cell) < 200} - {None})

    def of(self, names: list[str]) -> list[str]:
        """Returns each column's field. If two name the same one, the usual name wins and the other is metadata."""
        listed = ", ".join(name for name in names if name)[:500]
        if unknown := self._mapped.keys() - set(map(_key, names)):
            raise Invalid(f"--map names {min(unknown)!r}, which is not a column. The columns are {listed}.")
        fields = ["metadata"] * len(names)

        def precedence(index: int) -> tuple[bool, int]:
            return _key(names[index]) not in self._mapped, _RANKS.get(fold(names[index]), len(PARTS))

        for index in sorted(range(len(names)), key=precedence):
            mapped = self._mapped.get(_key(names[index]))
            field = mapped or field_named(names[index]) or "metadata"
            if field in _MAY_REPEAT or field not in fields:
                fields[index] = field
            elif mapped:
                raise Invalid(f"--map gives two columns the field {field}. Map one of them to metadata.")
        self._choose_title(names, fields)
        if "title" not in fields:
            raise Invalid(f'No column names the decision. Say which does: --map "COLUMN=title". They are {listed}.')
        return fields

    def _choose_title(self, names: list[str], fields: list[str]) -> None:
        if "decision" not in fields:
            return
        decision = fields.index("decision")
        if "title" in fields:
            title = fields.index("title")
            # Beside a Decision, a Name is more likely a person's, and a Topic is shared by many rows.
            is_vague = fold(names[title]) in ("name", "topic", "thema", "label") and part_named(names[decision])
            if not is_vague or {_key(names[title]), _key(names[decision])} & self._mapped.keys():
                return
            fields[title] = "metadata"
        fields[decision] = "title"
        for index, name in enumerate(names):
            if fields[index] == "metadata" and field_named(name) == "decision" and _key(name) not in self._mapped:
                fields[index] = "decision"
                break


def _key(column: str) -> str:
    return fold(column) or column.strip()
