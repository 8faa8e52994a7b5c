"""Writes the blocking and the asynchronous methods of the client and its buffer from client/methods/."""

import ast
from pathlib import Path

from decisis.client.methods.notes import BUFFERED
from scripts.generators import SOURCE

MODULES = ("writes", "reads", "proposals", "notes", "policy", "events")


def files() -> dict[Path, str]:
    trees = {name: ast.parse((SOURCE / f"client/methods/{name}.py").read_text("utf-8")) for name in MODULES}
    imports = {ast.unparse(one) for tree in trees.values() for one in tree.body if isinstance(one, ast.ImportFrom)}
    functions = {
        one.name: (module, one)
        for module, tree in trees.items()
        for one in tree.body
        if isinstance(one, ast.FunctionDef) and not one.name.startswith("_")
    }
    parts = ['"""The methods of the clients and their buffers."""', *sorted(imports)]
    parts += [f"from decisis.client.methods import {', '.join(MODULES)}", "from abc import ABC, abstractmethod"]
    parts += ["from decisis.client.methods.call import T"]
    for prefix, define, wait in (("", "def", ""), ("Async", "async def", "await ")):
        parts += [f"class {prefix}ClientMethods(ABC):\n    _defaults: Defaults\n    @abstractmethod"]
        parts += [f"    {define} _run(self, call: Call[T]) -> T: ..."]
        parts += [_method(define, name, None, f"{wait}self._run(", *found) for name, found in functions.items()]
        parts += [f"class {prefix}BufferMethods(ABC):\n    _defaults: Defaults\n    @abstractmethod"]
        parts += [f"    {define} _post(self, kind: str, call: Call[T]) -> str: ..."]
        parts += [
            _method(define, kind, "str", f"{wait}self._post({kind!r}, ", *functions[function.__name__])
            for kind, function in BUFFERED.items()
        ]
    return {SOURCE / "client/generated.py": "\n".join(parts)}


def _method(define: str, name: str, returns: str | None, run: str, module: str, function: ast.FunctionDef) -> str:
    """The function's signature, with `self` in place of the defaults and the result in place of its Call."""
    signature = function.args
    arguments = [one.arg for one in signature.args[1:]] + [f"{one.arg}={one.arg}" for one in signature.kwonlyargs]
    arguments += [f"**{signature.kwarg.arg}"] if signature.kwarg else []
    signature.args[0] = ast.arg("self")
    assert isinstance(function.returns, ast.Subscript), f"{function.name} must return a Call[...]."
    return (
        f"    {define} {name}({ast.unparse(signature)}) -> {returns or ast.unparse(function.returns.slice)}:\n"
        f'        """{ast.get_docstring(function)}"""\n'
        f"        return {run}{module}.{function.name}({', '.join(['self._defaults', *arguments])}))"
    )
