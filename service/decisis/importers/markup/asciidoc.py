"""Converts the AsciiDoc that records use, a line at a time. What it does not know is kept as it is written.

Python has no settled parser of AsciiDoc: asciidoc.py writes only HTML and DocBook, and runs a document's macros.
"""

import re
from collections import deque

from decisis.importers.markup.converted import Converted

_ATTRIBUTE = re.compile(r":(!?[\w -]+!?):(?:\s+(.*))?")
_LOOKS = re.compile(r"!.*|.*!|toc.*|icons|sect.*|source-.*|imagesdir|doctype|experimental|.*-caption|id(prefix|sep).*")
_SKIPPED = re.compile(r"//.*|(?:ifn?def|ifeval|endif|toc)::.*|\[(?![ x*]\]).*\]|={4,}|\*{4,}|_{4,}|--|\+|<<<|'{3,}")
_VERBATIM = re.compile(r"-{4,}|\.{4,}|\+{4,}|/{4,}|```.*")
_CELL = re.compile(r"(?:(?<!\S)[\d.+*<>^]{0,10}[adehlms]?)?(?<!\\)\|")
_INLINE = (
    (r"\[\.?line-through\][#*]+(.+?)[#*]+", r"~~\1~~"),
    (r"(?<![\w*`])\*(?=[^\s*])([^*\n]*[^\s*])\*(?![\w*`])", r"**\1**"),
    (r"image::?([^\s\[]{1,500})\[([^\],]{0,500})[^\]]{0,500}\]", r"![\2](\1)"),
    (r"(?:link:|xref:|(?=https?://))([^\s\[\]]{1,2000})\[\]", r"[\1](\1)"),
    (r"(?:link:|xref:|(?=https?://))([^\s\[\]()]{1,2000})\[([^\]]{1,500}?)\^?\]", r"[\2](\1)"),
    (r"<<([^,<>\s]*[#.][^,<>\s]*), ?([^<>]+)>>", r"[\2](\1)"),
    (r"<<([^,<>]+), ?([^<>]+)>>", r"[\2](#\1)"),
    (r"<<([^,<>\s]+\.adoc)#?>>", r"[\1](\1)"),
    (r" \+$", "  "),
)


def from_asciidoc(lines: list[str]) -> Converted:
    return _Converter(lines).run()


class _Converter:
    def __init__(self, lines: list[str]) -> None:
        self._left = deque((line.rstrip(), number) for number, line in enumerate(lines, 1))
        self._converted = Converted()
        self._attributes: dict[str, str] = {}
        self._headings = 0
        self._in_header = False
        self._columns = 0

    def run(self) -> Converted:
        if self._left[0][0] == "---":  # Site generators put YAML in front of any markup.
            for line, number in self._until("---", [self._left.popleft()])[1:]:
                name, colon, value = line.partition(":")
                if colon and name[:1].isalpha():
                    self._converted.field(name, value.strip().strip("\"'[]"), number)
        while self._left:
            self._line(*self._left.popleft())
        return self._converted

    def _line(self, line: str, number: int) -> None:
        out = self._converted
        self._in_header = self._in_header and bool(line)
        if attribute := _ATTRIBUTE.fullmatch(line):
            self._attributes[attribute[1].lower()] = value = attribute[2] or ""
            if self._headings < 2 and not _LOOKS.fullmatch(attribute[1]):
                out.field(attribute[1], self._inline(value), number)
        elif _VERBATIM.fullmatch(line):
            inner = self._until("```" if line.startswith("`") else line, [])
            opening, closing = ("<!--", "-->") if line.startswith("/") else ("````", "````")
            out.end_block()
            out.add("\n".join([opening, *(text for text, _ in inner), closing]), number)
            out.end_block()
        elif re.fullmatch(r"\|={3,}", line):
            self._table(self._until(line, []))
        elif _SKIPPED.fullmatch(line):
            if columns := re.search(r'cols=(?:"([^"]*)"|(\d+))', line):
                self._columns = _count_of(columns[1] or columns[2])
            if not line.startswith(("//", "if", "endif")):
                out.end_block()
        elif heading := self._heading(line):
            self._in_header, self._headings = heading[0] == 1 and not self._headings, self._headings + 1
            out.end_block()
            out.add(f"{'#' * heading[0]} {self._inline(heading[1])}", number)
        elif self._in_header and (revision := re.fullmatch(r"(?:v?[\d.]+, *)?(\d{4}-\d\d-\d\d)(?::.*)?", line)):
            out.field("date", revision[1], number)
        else:
            out.add(self._text(line), number)

    def _until(self, closing: str, taken: list[tuple[str, int]]) -> list[tuple[str, int]]:
        while self._left and (line := self._left.popleft())[0] != closing:
            taken.append(line)
        return taken

    def _heading(self, line: str) -> tuple[int, str] | None:
        if found := re.fullmatch(r"(={1,6}|#{1,6})\s+(.*?)(?: =+)?", line):
            return len(found[1]), found[2]
        below = self._left[0][0] if self._left else ""
        if line[:1].isalnum() and re.fullmatch(r"([-=~^])\1+", below) and abs(len(below) - len(line)) < 2:
            self._left.popleft()
            return "=-~^".index(below[0]) + 1, line
        return None

    def _text(self, line: str) -> str:
        if item := re.fullmatch(r"\s*(\*{1,5}|\.{1,5}|-)\s+(.*)", line):
            bullet = "1." if item[1][0] == "." else "-"
            return f"{'   ' * (len(item[1]) - 1)}{bullet} {self._inline(item[2])}"
        if term := re.fullmatch(r"\s*([^:`]{1,200}?):{2,4}(?:\s+(.*))?", line):
            return f"- **{term[1].strip('*')}**: {self._inline(term[2] or '')}"
        if title := re.fullmatch(r"\.([^\s.].*)", line):
            self._converted.end_block()
            return f"**{self._inline(title[1])}**"
        return self._inline(line)

    def _table(self, lines: list[tuple[str, int]]) -> None:
        cells: list[tuple[str, int]] = []
        for line, number in lines:
            if not _SKIPPED.fullmatch(line):
                continued, *opened = _CELL.split(line)
                if continued.strip() and not cells:
                    cells.append((continued, number))
                elif cells:
                    cells[-1] = f"{cells[-1][0]} {continued}", cells[-1][1]
                cells += [(text, number) for text in opened]
                if not self._columns and (not line or len(opened) == len(cells) > 1):
                    self._columns = len(cells)
        width, self._columns = self._columns or 2, 0
        rows = [cells[start : start + width] for start in range(0, len(cells), width)]
        self._converted.table([([self._inline(text) for text, _ in row], row[-1][1]) for row in rows])

    def _inline(self, text: str) -> str:
        text = re.sub(r"\{([\w-]+)\}", lambda name: self._attributes.get(name[1].lower(), name[0])[:2000], text)
        for pattern, replacement in _INLINE:
            text = re.sub(pattern, replacement, text)
        return text


def _count_of(columns: str) -> int:
    """Counts the columns of `2`, `1h,3` or `3*`."""
    if re.fullmatch(r"\d\d?", columns):
        return int(columns)
    return sum(int(many[1]) if (many := re.match(r"\s*(\d\d?)\*", one)) else 1 for one in re.split("[,;]", columns))
