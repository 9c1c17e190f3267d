"""Writes out one of the package's functions as source that needs nothing from the package."""

import ast
import copy
import inspect
import math
from functools import cache, partial
from pathlib import Path
from types import FunctionType, MethodType, ModuleType
from typing import Any

import numpy as np

LIBRARIES = {"np": np, "np.linalg": np.linalg}


class CannotTranscribe(Exception):
    """The function depends on something that has no short source, such as a class."""


def transcribe(function: Any, parameters: list[str]) -> list[ast.stmt]:
    """A body for a function with these parameters, which behaves as `function` does."""
    writer = _Writer(taken=set(parameters))
    if _is_ours(function) and list(inspect.signature(function).parameters) == parameters:
        body = writer.definition(function, "_").body
    else:
        body = ast.parse(f"return {writer.expression(function)}({', '.join(parameters)})").body
    return writer.helpers + body


def source_of(function: Any, name: str) -> str:
    """A module that defines `name` as a copy of `function`, given `np`."""
    if not _is_ours(function):
        raise CannotTranscribe(repr(function))
    writer = _Writer(taken={name})
    definition = writer.definition(function, name)
    return ast.unparse(ast.Module([*writer.helpers, definition], []))


class _Writer:
    def __init__(self, taken: set[str]) -> None:
        self.taken = taken
        self.names: dict[tuple[FunctionType, int], str] = {}
        self.helpers: list[ast.stmt] = []

    def expression(self, value: Any) -> str:
        if isinstance(value, float):
            return repr(float(value)) if math.isfinite(value) else f"float('{value}')"
        if value is None or type(value) in (bool, int, str):
            return repr(value)
        if type(value) is tuple:
            return f"({''.join(f'{self.expression(item)}, ' for item in value)})"
        if type(value) is dict:
            return f"dict({self.expression(tuple(value.items()))})"
        if isinstance(value, partial):
            before = "".join(f"{self.expression(item)}, " for item in value.args)
            after = "".join(f", {k}={self.expression(v)}" for k, v in value.keywords.items())
            return f"(lambda *given: {self.expression(value.func)}({before}*given{after}))"
        if _is_ours(value):
            return self._helper(value)
        for prefix, library in LIBRARIES.items():
            name = getattr(value, "__name__", "")
            if value is library or value is getattr(library, name, None):
                return prefix if value is library else f"{prefix}.{name}"
        raise CannotTranscribe(repr(value))

    def definition(self, value: Any, name: str) -> ast.FunctionDef:
        function, owner = _unbound(value)
        node = copy.deepcopy(_node_of(function))
        body: list[ast.stmt] = (
            [ast.Return(node.body)] if isinstance(node, ast.Lambda) else node.body
        )
        if isinstance(node, ast.FunctionDef) and ast.get_docstring(node):
            body = body[1:]
        parts = [part for statement in body for part in ast.walk(statement)]
        local = {*inspect.signature(value).parameters}
        local |= {part.arg for part in parts if isinstance(part, ast.arg)}
        local |= {p.id for p in parts if isinstance(p, ast.Name) and isinstance(p.ctx, ast.Store)}
        self.taken |= local
        outer = {**function.__globals__, **inspect.getclosurevars(function).nonlocals}
        outer |= {"self": owner} if owner else {}
        inliner = _Inliner(self, {name: outer[name] for name in outer.keys() - local})
        header = ast.parse(f"def {name}{self._signature(value)}: pass").body[0]
        assert isinstance(header, ast.FunctionDef)
        header.body = [inliner.visit(statement) for statement in body]
        return header

    def _helper(self, value: Any) -> str:
        function, owner = _unbound(value)
        key = function, id(owner)
        if key not in self.names:
            name = f"my_{function.__name__.replace('<lambda>', 'formula').strip('_')}"
            while name in self.taken:
                name += "_"
            self.taken.add(name)
            self.names[key] = name
            self.helpers.append(self.definition(value, name))
        return self.names[key]

    def _signature(self, function: Any) -> str:
        parts = []
        for parameter in inspect.signature(function).parameters.values():
            bare = parameter.replace(annotation=parameter.empty, default=parameter.empty)
            required = parameter.default is parameter.empty
            parts.append(str(bare) + ("" if required else f"={self.expression(parameter.default)}"))
        return f"({', '.join(parts)})"


class _Inliner(ast.NodeTransformer):
    """Puts source for its value in place of each name that comes from outside a function."""

    def __init__(self, writer: _Writer, outer: dict[str, Any]) -> None:
        self.writer, self.outer = writer, outer

    def visit_Name(self, node: ast.Name) -> ast.expr:
        return self._source(self.outer[node.id]) if node.id in self.outer else node

    def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
        if isinstance(node.value, ast.Name) and node.value.id in self.outer:
            owner = self.outer[node.value.id]
            if node.value.id == "self" or (isinstance(owner, ModuleType) and owner is not np):
                return self._source(getattr(owner, node.attr))
        return self.generic_visit(node)

    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.generic_visit(node)
        # A hook that is None here is never called, but Python would warn of the call.
        return node.func if isinstance(node.func, ast.Constant) else node

    def visit_arg(self, node: ast.arg) -> ast.arg:
        return ast.arg(node.arg)  # without its annotation

    def _source(self, value: Any) -> ast.expr:
        return ast.parse(self.writer.expression(value), mode="eval").body


def _unbound(value: Any) -> tuple[Any, Any]:
    """The plain function behind a method or a callable object, and its `self`."""
    if isinstance(value, MethodType):
        return value.__func__, value.__self__
    if callable(value) and not isinstance(value, FunctionType):
        return type(value).__call__, value
    return value, None


def _is_ours(value: Any) -> bool:
    function, _ = _unbound(value)
    return isinstance(function, FunctionType) and function.__module__.startswith("nncourse.")


def _node_of(function: FunctionType) -> ast.FunctionDef | ast.Lambda:
    """`inspect.getsource` gives whole lines, which for a lambda need not parse."""
    code = function.__code__
    found = _functions_by_line(code.co_filename).get(code.co_firstlineno, [])
    # Where several begin on one line, the columns of its instructions tell which this is.
    spans = [
        (line, column) for line, _, column, end in code.co_positions() if line and column and end
    ]
    for node in reversed(found):
        start, end = (node.lineno, node.col_offset), (node.end_lineno, node.end_col_offset)
        if all(start <= span < end for span in spans):
            return node
    raise CannotTranscribe(function.__qualname__)


@cache
def _functions_by_line(filename: str) -> dict[int, list[Any]]:
    found: dict[int, list[Any]] = {}
    for node in ast.walk(ast.parse(Path(filename).read_text(encoding="utf-8"))):
        if isinstance(node, ast.FunctionDef | ast.Lambda):
            found.setdefault(node.lineno, []).append(node)
    return found
