"""Lays out a diagram: in columns with causes on the left and effects on the right, or as a list for a phone."""

import textwrap
from collections import defaultdict
from dataclasses import dataclass
from statistics import mean

from decisis.client.lineage import Diagram, Fold, Link, caption_of
from decisis.client.results import Named
from decisis.model.enums import EDGE_VERBS
from decisis.server.web.naming import name_of

WIDTH, HEIGHT, FOLD_HEIGHT = 152, 84, 36
_COLUMN_GAP, _ROW_GAP, _MARGIN = 100, 12, 6
# A line runs straight for this far beside the box that is further out, and its label stands there.
_STRAIGHT = 56
_LABEL_LETTERS = 14


@dataclass
class Box:
    x: float
    y: float
    node: Named | None = None
    fold: Fold | None = None

    @property
    def height(self) -> float:
        return HEIGHT if self.node else FOLD_HEIGHT

    @property
    def middle(self) -> float:
        return self.y + self.height / 2

    @property
    def caption(self) -> str:
        return caption_of(self.node) if self.node else ""


@dataclass(frozen=True)
class Line:
    type: str
    path: str
    title: str = ""


@dataclass(frozen=True)
class Label:
    x: float
    y: float
    lines: tuple[str, ...]


@dataclass(frozen=True)
class Drawing:
    width: float
    height: float
    boxes: list[Box]
    lines: list[Line]
    labels: list[Label]


@dataclass(frozen=True)
class Relation:
    """It reads as a sentence, with each of `others` as its object."""

    subject: Named
    verb: str
    others: list[Named]
    fold: Fold | None = None


def relations_of(diagram: Diagram, side: int) -> list[Relation]:
    """Those among the causes (-1) or the effects (1), beginning with the centre's own."""
    groups: dict[tuple[str, str], list[Named]] = defaultdict(list)
    for link in diagram.links:
        near, far = _near_and_far(diagram, link)
        if diagram.layers[far] * side > 0:
            groups[near, EDGE_VERBS[link.type][near == link.source]].append(diagram.nodes[far])
    relations = [Relation(diagram.nodes[id], verb, others) for (id, verb), others in groups.items()]
    relations += [Relation(diagram.nodes[fold.of], "", [], fold) for fold in diagram.folds if fold.layer * side > 0]
    return sorted(relations, key=lambda relation: list(diagram.nodes).index(relation.subject["id"]))


def _near_and_far(diagram: Diagram, link: Link) -> list[str]:
    return sorted((link.source, link.target), key=lambda id: abs(diagram.layers[id]))


def lay_out(diagram: Diagram) -> Drawing:
    lowest, highest = (pick([*diagram.layers.values(), *(fold.layer for fold in diagram.folds)]) for pick in (min, max))
    boxes = {id: Box(0, 0, node) for id, node in diagram.nodes.items()}
    folds = [Box(0, 0, fold=fold) for fold in diagram.folds]
    inner: dict[str, str] = {}
    for link in diagram.links:
        near, far = _near_and_far(diagram, link)
        inner.setdefault(far, near)

    for layer in sorted(range(lowest, highest + 1), key=abs):
        column = [(boxes[id], inner.get(id)) for id, at in diagram.layers.items() if at == layer]
        column += [(box, box.fold.of) for box in folds if box.fold and box.fold.layer == layer]
        for box, _ in column:
            box.x = _MARGIN + (layer - lowest) * (WIDTH + _COLUMN_GAP)
        wanted = [(box, boxes[beside].middle if layer and beside else 0) for box, beside in column]
        _stack_around(wanted, [box for box, _ in column if box.node in diagram.chain.steps.get(layer, ())])

    everything = [*boxes.values(), *folds]
    top = min(box.y for box in everything) - _MARGIN
    for box in everything:
        box.y = round(box.y - top)
    lines, labels = _connect(diagram, boxes, folds)
    width, height = max(box.x for box in everything) + WIDTH, max(box.y + box.height for box in everything)
    return Drawing(width + _MARGIN, height + _MARGIN, everything, lines, labels)


def _connect(diagram: Diagram, boxes: dict[str, Box], folds: list[Box]) -> tuple[list[Line], list[Label]]:
    """Lines go from cause to effect. Only those of one type share a point on a box, so a label is true of them all."""
    offsets: dict[tuple[str, bool], dict[str, float]] = defaultdict(dict)

    def point(id: str, towards: Box, type: str) -> tuple[float, float]:
        """The first type has the middle. Each later one is further out, on the side from which its line comes."""
        box = boxes[id]
        is_right, sign = towards.x > box.x, 1 if towards.middle >= box.middle else -1
        taken = offsets[id, is_right]
        rank = sum(offset * sign >= 0 for offset in taken.values())
        offset = taken.setdefault(type, sign * HEIGHT / 2 * rank / (rank + 1))
        return box.x + WIDTH * is_right, round(box.middle + offset)

    lines, labels = [], {}
    # Supersessions come first, and so run straight through the middle.
    for link in sorted(diagram.links, key=lambda link: list(EDGE_VERBS).index(link.type)):
        cause, effect = link.cause_and_effect
        start, end = point(cause, boxes[effect], link.type), point(effect, boxes[cause], link.type)
        is_among_effects = diagram.layers[effect] > 0
        title = f"{name_of(diagram.nodes[cause])} {link.verb} {name_of(diagram.nodes[effect])}"
        lines.append(Line(link.type, _path(start, end, is_among_effects), title))
        x, y = (end[0] - 4, end[1]) if is_among_effects else (start[0] + 4, start[1])
        half = 3 * max(map(len, words := tuple(textwrap.wrap(link.verb, _LABEL_LETTERS))))
        labels[x, y] = Label(x + (-half if is_among_effects else half), y - 6, words)
    for box in folds:
        if fold := box.fold:
            ends = point(fold.of, box, "fold"), (box.x + WIDTH * (fold.layer < 0), box.middle)
            lines.append(Line("fold", _path(min(ends), max(ends), fold.layer > 0)))
    return lines, list(labels.values())


def _stack_around(column: list[tuple[Box, float]], chain: list[Box]) -> None:
    """Keeps the chain of supersessions on one straight line, with the rest of the column above and below it."""
    if len(chain) != 1:
        return _stack(column)
    others = [entry for entry in column if entry[0] is not chain[0]]
    half = len(others) // 2
    _stack([*others[:half], (chain[0], 0), *others[half:]])
    offset = chain[0].middle
    for box, _ in column:
        box.y -= offset
    return None


def _stack(column: list[tuple[Box, float]]) -> None:
    """Places boxes near their preferred heights without overlap. Adjacent boxes move together."""
    runs: list[list[tuple[Box, float]]] = []
    for entry in sorted(column, key=lambda entry: entry[1]):
        runs.append([entry])
        _centre(runs[-1])
        while len(runs) > 1 and runs[-2][-1][0].y + runs[-2][-1][0].height + _ROW_GAP > runs[-1][0][0].y:
            runs[-2:] = [runs[-2] + runs[-1]]
            _centre(runs[-1])


def _centre(run: list[tuple[Box, float]]) -> None:
    y = mean(wanted for _, wanted in run) - (sum(box.height + _ROW_GAP for box, _ in run) - _ROW_GAP) / 2
    for box, _ in run:
        box.y, y = y, y + box.height + _ROW_GAP


def _path(start: tuple[float, float], end: tuple[float, float], ends_straight: bool) -> str:
    (left, y), (right, other_y) = start, end
    begin, finish = (left, right - _STRAIGHT) if ends_straight else (left + _STRAIGHT, right - 8)
    half = (begin + finish) / 2
    return f"M{left},{y} H{begin} C{half},{y} {half},{other_y} {finish},{other_y} H{right}"
