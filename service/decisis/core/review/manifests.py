"""Reads the packages that a manifest declares: with its format's parser, or by patterns if that cannot be done."""

import ast
import configparser
import json
import re
import tomllib
from collections.abc import Callable, Iterator
from contextlib import suppress

import yaml
from defusedxml import ElementTree

from decisis.core.review.patch import LINE_LENGTH

_NAME = r"[A-Za-z][\w.-]*"
_REQUIREMENT = rf"({_NAME})\s*(?:\[[\w, .-]*\])?\s*(?:[<>=~!;@#(\\]|--|$)"
_ADDRESS = r"(?:(?:-e|--editable)[ =]*)?[\w+]+://[^/\s]*(\S*)"
_QUOTED_REQUIREMENT = rf"""(?:^|[\[,] *)["']({_NAME})(?:\[[\w, -]*\])? *(?:[<>=~!;@(].*?)?["']"""
_VERSIONED_KEY = rf"""^"?({_NAME}?)"?(?:\.(?:workspace|version))? *= *(?:\{{|["'][\d^~*<>=]|true)"""
_PATTERNS = {
    "npm": [r'"(@?[\w./-]+)"\s*:\s*"(?:[~^<>=v ]*[\d*]|latest|next|(?:workspace|catalog|npm|jsr|github):|git\+)'],
    "setup.cfg": [rf"^(?!\w+ *=[^=]){_REQUIREMENT}"],
    "setup.py": [_QUOTED_REQUIREMENT],
    "conda": [f"^- {_REQUIREMENT}"],
    "pyproject": [_QUOTED_REQUIREMENT, _VERSIONED_KEY],
    "cargo": [_VERSIONED_KEY, rf"dependencies\.({_NAME})\]"],
    "go": [r"^(?:require +)?([\w.-]+\.\w+/\S+)[ \t]+v\d(?!.*// indirect)"],
    "maven": [rf"<(?:groupId|artifactId)>\s*({_NAME})"],
    "gradle": [rf"""["']({_NAME}:{_NAME})[:"']""", rf'\b(?:group|name)\s*[=:]\s*["\']({_NAME})'],
    "sbt": [rf'"({_NAME})"\s*%'],
    "ruby": [rf"""(?:^gem|^pod|_dependency)[ (]+["']({_NAME})"""],
    "nuget": [rf'<Package\w+\s+Include="({_NAME})'],
    "mix": [rf"\{{:({_NAME}),"],
    "dart": [rf"""^({_NAME}): *["']?(?:[\d^>]|any)"""],
}
# Comments, and the lists that look like those of requirements.
_NOT_DECLARATIONS = re.compile(
    r"^(?:#|//).*|<!--[^<>]*-->|\b(?:keywords|classifiers|dynamic|packages|members|(?:in|ex)clude) *= *\[[^]]*\]?", re.M
)
# These keys of a manifest have a version for a value too.
_NOT_PACKAGES = frozenset({"version", "edition", "resolver", "rust-version", "requires-python", "python", "node"}) | {
    "python_version"
}
_SECTION = re.compile(r"dependencies$|^dependency-groups$|^imports$|(?:^|_)require(?:s|ments|-dev)?$", re.IGNORECASE)
_IMAGE = re.compile(r"""^(?:(?i:FROM) +(?:--\S+ +)*|(?:- )?image: *["']?)([^\s"']+)""", re.MULTILINE)
_VARIABLE = re.compile(r"\$\{(\w+)(?::?-([^}]*))?[^}]*\}|\$(\w+)")
_UNPARSED = (ValueError, SyntaxError, RecursionError, configparser.Error, yaml.YAMLError)


def parsed(format: str, text: str) -> list[str] | None:
    """Returns None if Python has no parser for the format, or the text is not a whole and valid file."""
    with suppress(*_UNPARSED):
        if parse := _PARSERS.get(format):
            return [name for name in parse(text) if name not in _NOT_PACKAGES]
    return None


def matched(format: str | None, text: str) -> list[str]:
    """For any lines of a manifest. Without a format, they are of a YAML file, which may name images."""
    text = "\n".join(line.strip()[:LINE_LENGTH] for line in text.splitlines())
    if format in ("docker", None):
        return list(_images(text))
    if format == "requirements":
        return [name for line in text.splitlines() for name in _requirement(line)]
    text = _NOT_DECLARATIONS.sub("", text)
    names = (name for pattern in _PATTERNS[format] for name in re.findall(pattern, text, re.MULTILINE))
    return [name for name in names if name not in _NOT_PACKAGES]


def _requirement(line: str) -> list[str]:
    """A line for pip, or for conda, which may put a channel first."""
    line = re.sub(r"^[\w-]+::", "", line.strip())
    if address := re.match(_ADDRESS, line):
        # Without `egg`, the package is most likely named as its repository or its archive is.
        egg = re.search(rf"[#&]egg=({_NAME})", address[1])
        return [egg[1]] if egg else re.findall(rf"/({_NAME}?)(?:\.git|-\d[^/]*)?(?:@.*)?$", address[1].split("#")[0])
    return [found[1]] if (found := re.match(_REQUIREMENT, line)) else []


def _images(text: str) -> Iterator[str]:
    """Yields each name without its registry and its tag."""
    defaults = dict(re.findall(r"""^ARG +(\w+)=["']?([^\s"']+)""", text, re.MULTILINE))
    stages = re.findall(r"^FROM .* AS +(\S+)", text, re.MULTILINE | re.IGNORECASE)
    for written in _IMAGE.findall(text):
        image = _VARIABLE.sub(lambda one: defaults.get(one[1] or one[3]) or one[2] or "", written)
        name = re.match(r"(?:[^/]*[.:][^/]*/|localhost/|/)?(\w[\w./-]*)", image)
        if name and written not in stages:
            yield name[1]


def _in_tree(tree: object) -> Iterator[str]:
    """Most formats have sections with a name such as `devDependencies`, at some depth."""
    for key, value in tree.items() if isinstance(tree, dict) else ():
        if key != "dynamic":
            yield from _in_section(value) if _SECTION.search(str(key)) else _in_tree(value)


def _in_section(section: object) -> Iterator[str]:
    """A section lists requirements, maps groups to such lists, or maps packages to their versions."""
    if isinstance(section, str):
        yield from (name for line in section.splitlines() for name in _requirement(line))
    elif isinstance(section, list):
        for item in section:
            yield from _in_section(item.get("pip") if isinstance(item, dict) else item)
    elif isinstance(section, dict):
        for key, value in section.items():
            if isinstance(value, list) and not any(isinstance(one, dict) and "version" in one for one in value):
                yield from _in_section(value)
            elif isinstance(value, str) and (alias := re.match(r"(?:npm|jsr):(@?[^@]+)", value)):
                yield alias[1]
            else:
                yield str(value.get("package", key) if isinstance(value, dict) else key)


def _in_toml(text: str) -> Iterator[str]:
    tree = tomllib.loads(text)
    # A Pipfile has these two. Deeper in a file, `packages` are the project's own.
    yield from (*_in_tree(tree), *_in_section(tree.get("packages")), *_in_section(tree.get("dev-packages")))


def _in_yaml(text: str) -> Iterator[str]:
    # A few aliases can stand for a tree of any size.
    if any(isinstance(token, yaml.AliasToken) for token in yaml.scan(text)):
        raise ValueError("aliases")
    return _in_tree(yaml.safe_load(text))


def _in_setup_cfg(text: str) -> Iterator[str]:
    parser = configparser.ConfigParser(interpolation=None)
    parser.read_string(text)
    for section in parser.sections():
        for key, value in parser.items(section):
            yield from _in_section(value) if _SECTION.search(key) or _SECTION.search(section) else ()


def _in_setup_py(text: str) -> Iterator[str]:
    """The lists may be given to `setup`, or be kept in variables of any name."""
    for node in ast.walk(ast.parse(text)):
        if isinstance(node, ast.keyword | ast.Assign):
            target = node.arg if isinstance(node, ast.keyword) else ast.unparse(node.targets[0])
            lists = [one for one in ast.walk(node.value) if isinstance(one, ast.List | ast.Tuple)]
            if re.search("req|dep|extra", target or "", re.IGNORECASE):
                yield from _in_section(
                    [one.value for each in lists for one in each.elts if isinstance(one, ast.Constant)]
                )


def _in_xml(text: str) -> Iterator[str]:
    for element in ElementTree.fromstring(text).iter():
        tag = element.tag.rpartition("}")[2]
        if tag in ("dependency", "plugin"):
            yield from filter(
                None, (element.findtext(f"{{*}}{part}", "").strip() for part in ("groupId", "artifactId"))
            )
        elif tag.endswith(("PackageReference", "PackageVersion")) and (name := element.get("Include")):
            yield name


_PARSERS: dict[str, Callable[[str], Iterator[str]]] = {
    "npm": lambda text: _in_tree(json.loads(text)),
    "setup.cfg": _in_setup_cfg,
    "setup.py": _in_setup_py,
    "conda": _in_yaml,
    "dart": _in_yaml,
    "pyproject": _in_toml,
    "cargo": _in_toml,
    "maven": _in_xml,
    "nuget": _in_xml,
}
