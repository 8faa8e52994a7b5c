"""Converts reStructuredText with docutils. A directive that only Sphinx knows is kept as it is written."""

import re

from docutils import frontend, nodes, utils
from docutils.parsers.rst import Parser

from decisis.importers.markup.converted import Converted

_SETTINGS = {
    # A record must not make the importer read other files, or fetch an address.
    "file_insertion_enabled": False,
    "raw_enabled": False,
    "report_level": 5,
    "halt_level": 5,
    "syntax_highlight": "none",
    "line_length_limit": 2**31,
}
_ROLE = re.compile(r":([\w:.-]+):`[~!]?(.*?)\s*(?:<([^<>]*)>)?`", re.DOTALL)


def from_rst(lines: list[str]) -> Converted:
    settings = frontend.get_default_settings(Parser)
    vars(settings).update(_SETTINGS)
    document = utils.new_document("record", settings)
    # Docutils would count a form feed or a line separator as the end of a line.
    text = re.sub("[\v\f\x1c-\x1e\x85\u2028\u2029]", " ", "\n".join(lines))
    Parser(rfc2822=bool(re.match(r"[\w-]+: .*\n(?:[\w-]+:|\s+\S)", text))).parse(text, document)
    writer = _Writer(document)
    writer.children(document, "", 0)
    return writer.converted


class _Writer:
    def __init__(self, document: nodes.document) -> None:
        self.converted = Converted()
        targets = [target for target in document.findall(nodes.target) if "refuri" in target]
        self._addresses = {name: target["refuri"] for target in targets for name in target["names"]}
        self._line, self._titles, self._bullet = 1, 0, ""

    def children(self, parent: nodes.Element, indent: str, level: int) -> None:
        for node in parent.children:
            if isinstance(node, nodes.Element):
                self._block(node, indent, level)

    def _block(self, node: nodes.Element, indent: str, level: int) -> None:
        match node:
            case nodes.section():
                self.children(node, indent, level + 1)
            case nodes.title() if isinstance(node.parent, nodes.section):
                self._titles += 1
                self._line = max(1, (node.line or 2) - 1)
                self._write(f"{'#' * min(level, 6)} {self._inline(node)}", "")
            case nodes.field() if self._titles < 2 and not indent:
                name, body = node.children
                self.converted.field(name.astext(), self._flat(body, "; "), self._line_of(node))
            case nodes.field() | nodes.definition_list_item():
                self._line = self._line_of(node)
                self._item(node, "- ", indent, level)
            case nodes.list_item():
                self._item(node, "1. " if isinstance(node.parent, nodes.enumerated_list) else "- ", indent, level)
            case nodes.bullet_list() | nodes.enumerated_list() | nodes.field_list() | nodes.definition_list():
                self.children(node, indent, level)
                self.converted.end_block()
            case nodes.table():
                for title in (child for child in node.children if isinstance(child, nodes.title)):
                    self._block(title, indent, level)
                rows = [([self._flat(cell) for cell in row], self._line_of(row)) for row in node.findall(nodes.row)]
                self.converted.table(rows, indent)
            case nodes.literal_block() | nodes.doctest_block() | nodes.math_block():
                fence = "`" * max(3, *(len(run) + 1 for run in re.findall("`*", node.astext())))
                self._write(f"{fence}\n{node.astext()}\n{fence}", indent)
            case nodes.system_message():
                for unread in node.findall(nodes.literal_block):
                    self._block(unread, indent, level)
            case nodes.comment():
                self._write(f"<!-- {node.astext().replace('-->', '-- >')} -->", indent)
            case nodes.target() | nodes.substitution_definition() | nodes.pending():
                pass
            case nodes.topic() if "contents" in node["classes"]:
                pass
            case nodes.field_name() | nodes.term() | nodes.title() | nodes.rubric():
                self._write(f"**{self._inline(node)}**{':' if isinstance(node, nodes.field_name) else ''}", indent)
            case nodes.TextElement() | nodes.image():
                self._line = node.line or self._line
                self._write(self._inline(node), indent)
            case _:
                self.children(node, indent, level)

    def _item(self, node: nodes.Element, bullet: str, indent: str, level: int) -> None:
        self._bullet = (self._bullet or indent) + bullet
        self.children(node, indent + " " * len(bullet), level)
        self._bullet = ""

    def _write(self, text: str, indent: str) -> None:
        self.converted.add((self._bullet or indent) + text.replace("\n", f"\n{indent}"), self._line)
        self._bullet = ""
        self.converted.end_block()

    def _line_of(self, node: nodes.Element) -> int:
        return next((inner.line for inner in node.findall(nodes.Element) if inner.line), self._line)

    def _flat(self, node: nodes.Node, separator: str = " ") -> str:
        if isinstance(node, nodes.TextElement | nodes.image):
            return self._inline(node)
        parts = (child for child in node.children if not isinstance(child, nodes.system_message))
        return separator.join(self._flat(child, separator) for child in parts)

    def _inline(self, node: nodes.Node) -> str:
        if isinstance(node, nodes.Text):
            return re.sub(r"[*`]|<(?=[a-zA-Z/!])|(?<![^\n])(?=#)", r"\\\g<0>", node.astext())
        text = "".join(map(self._inline, node.children))
        match node:
            case nodes.strong():
                return f"**{text}**"
            case nodes.emphasis() | nodes.title_reference():
                return f"*{text}*"
            case nodes.literal():
                return f"`{node.astext()}`"
            case nodes.image():
                return f"![{node.get('alt', '')}]({node['uri']})"
            case nodes.footnote_reference() | nodes.citation_reference():
                return f"[{text}]"
            case nodes.reference() if not re.fullmatch(r"(?:PEP|RFC) \d+", text):
                address = node.get("refuri") or self._addresses.get(node.get("refname", ""))
                return f"[{text}]({address})" if address and address != node.astext() else text
            case nodes.problematic() if role := _ROLE.fullmatch(node.astext()):
                return f"[{role[2]}]({role[3] or role[2]})" if role[1] == "doc" else role[2]
        return text
