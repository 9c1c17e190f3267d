"""Writes out one of the package's functions as source that needs nothing from the package."""

import ast
import copy
import inspect
import math
from functools import cache, partial
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any


class CannotTranscribe(Exception):
    """The function depends on something that has no short source, such as a data set."""


def transcribe(function: Any, parameters: list[str]) -> list[ast.stmt]:
    """A body for a function with these parameters, which behaves as `function` does."""
    writer = _Writer(taken=set(parameters))
    own = isinstance(function, FunctionType) and list(inspect.signature(function).parameters)
    if own == parameters:
        body = writer.definition(function, "").body
    else:
        body = ast.parse(f"return {writer.expression(function)}({', '.join(parameters)})").body
    return writer.helpers + body


class _Writer:
    def __init__(self, taken: set[str]) -> None:
        self.taken = taken
        self.names: dict[Any, str] = {}
        self.helpers: list[ast.stmt] = []

    def expression(self, value: Any) -> str:
        if isinstance(value, float) and not math.isfinite(value):
            return f"float('{value}')"
        if value is None or type(value) in (bool, int, float, str):
            return repr(value)
        if type(value) is tuple:
            return f"({''.join(f'{self.expression(item)}, ' for item in value)})"
        if isinstance(value, ModuleType) and value.__name__ == "numpy":
            return "np"
        if isinstance(value, partial):
            before = "".join(f"{self.expression(item)}, " for item in value.args)
            after = "".join(f", {k}={self.expression(v)}" for k, v in value.keywords.items())
            return f"(lambda *given: {self.expression(value.func)}({before}*given{after}))"
        if isinstance(value, FunctionType) and value.__module__.startswith("nncourse."):
            return self.names.get(value) or self._helper(value)
        raise CannotTranscribe(repr(value))

    def definition(self, function: FunctionType, name: str) -> ast.FunctionDef:
        node = copy.deepcopy(_node_of(function))
        body = [ast.Return(node.body)] if isinstance(node, ast.Lambda) else node.body
        if isinstance(node, ast.FunctionDef) and ast.get_docstring(node):
            body = body[1:]
        outer = function.__globals__ | inspect.getclosurevars(function).nonlocals  # type: ignore[operator]
        parts = [part for statement in body for part in ast.walk(statement)]
        bound = {*inspect.signature(function).parameters}
        for part in parts:
            if isinstance(part, ast.Name) and isinstance(part.ctx, ast.Store):
                bound.add(part.id)
            elif isinstance(part, ast.arg):
                bound.add(part.arg)
                part.annotation = None
        self.taken |= bound
        for part in parts:
            if isinstance(part, ast.Name) and part.id in outer and part.id not in bound:
                part.id = self.expression(outer[part.id])  # `unparse` writes it out as it is
        header = ast.parse(f"def {name or '_'}{self._signature(function)}: pass").body[0]
        assert isinstance(header, ast.FunctionDef)
        header.body = list(body)
        return header

    def _helper(self, function: FunctionType) -> str:
        name = f"my_{function.__name__.strip('<>_')}"
        while name in self.taken:
            name += "_"
        self.taken.add(name)
        self.names[function] = name
        self.helpers.append(self.definition(function, name))
        return name

    def _signature(self, function: FunctionType) -> str:
        parts = []
        for name, parameter in inspect.signature(function).parameters.items():
            stars = {parameter.VAR_POSITIONAL: "*", parameter.VAR_KEYWORD: "**"}
            required = parameter.default is parameter.empty
            default = "" if required else f"={self.expression(parameter.default)}"
            parts.append(f"{stars.get(parameter.kind, '')}{name}{default}")  # type: ignore[call-overload]
        return f"({', '.join(parts)})"


def _node_of(function: FunctionType) -> ast.FunctionDef | ast.Lambda:
    """`inspect.getsource` gives whole lines, which for a lambda need not parse."""
    code = function.__code__
    for node in ast.walk(_module_tree(code.co_filename)):
        if isinstance(node, ast.FunctionDef | ast.Lambda) and node.lineno == code.co_firstlineno:
            return node
    raise CannotTranscribe(function.__qualname__)


@cache
def _module_tree(filename: str) -> ast.Module:
    return ast.parse(Path(filename).read_text(encoding="utf-8"))
