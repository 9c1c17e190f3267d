"""Formulas as people type them. The text is parsed and its tree is walked; it is never executed."""

import ast
import re
from collections.abc import Callable, Collection, Mapping
from itertools import pairwise
from typing import Any

import numpy as np

from nncourse.checking.verdict import Fault
from nncourse.checking.wording import listed, shape_of

LONGEST_FORMULA = 300

FUNCTIONS: dict[str, Callable[..., Any]] = {
    "exp": np.exp,
    "log": np.log,
    "ln": np.log,
    "sqrt": np.sqrt,
    "tanh": np.tanh,
    "cosh": np.cosh,
    "sinh": np.sinh,
    "abs": np.abs,
    "sign": np.sign,
    "sigmoid": lambda z: 1 / (1 + np.exp(-z)),
    "max": np.maximum,
    "min": np.minimum,
}
CONSTANTS = {"e": np.e, "pi": np.pi}

_OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: np.add,
    ast.Sub: np.subtract,
    ast.Mult: np.multiply,
    ast.Div: np.divide,
    ast.Pow: np.power,
    ast.MatMult: np.matmul,
    ast.USub: np.negative,
    ast.UAdd: np.positive,
}

# What arrives when a formula is pasted from typeset text, or typed with Greek letters.
_PASTED = str.maketrans(
    dict.fromkeys("−–—", "-")
    | dict.fromkeys("·⋅∙×∗⊙", "*")
    | {"÷": "/", "⁄": "/", "[": "(", "]": ")", "{": "(", "}": ")", "\u200b": ""}
    | {"²": "^2", "³": "^3", "½": "(1/2)", "ᵀ": ".T", "⊤": "T", "√": "sqrt"}
    | dict(zip("₀₁₂₃₄₅₆₇₈₉", "0123456789", strict=True))
    | {"α": "alpha", "β": "beta", "δ": "delta", "ε": "eps", "η": "lr", "λ": "lam", "μ": "mu"}
    | {"π": "pi", "ρ": "rho", "σ": "sigma", "ω": "omega", "κ": "kappa"}
)
_SYNONYMS = {
    "lambda": "lam",
    "eta": "lr",
    "epsilon": "eps",
    "sigma": "sigmoid",
    "maximum": "max",
    "minimum": "min",
}
_NAME = r"[^\W\d]\w*"
_TOKEN = re.compile(rf"(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?|\.T\b|{_NAME}|\S")


class Formula:
    """Arithmetic on named numbers and arrays. Text that is not such a formula raises a `Fault`."""

    def __init__(self, text: str, symbols: Collection[str]) -> None:
        if len(text) > LONGEST_FORMULA:
            raise _unreadable(f"A formula may have {LONGEST_FORMULA} characters at most.")
        text = _normalised(text, symbols)
        _check_words(text, symbols)
        try:
            self.tree = ast.parse(text, mode="eval").body
        except SyntaxError as error:
            unpaired = text.count("(") != text.count(")")
            problem = "Its brackets do not pair up." if unpaired else "It cannot be read from here."
            raise _unreadable(problem, text, (error.offset or len(text) + 1) - 1) from None

    def evaluate(self, values: Mapping[str, Any]) -> np.ndarray:
        with np.errstate(all="ignore"):
            return np.asarray(_evaluate(self.tree, CONSTANTS | dict(values)), float)


def _normalised(text: str, symbols: Collection[str]) -> str:
    text = re.sub(r"√ ?([\w.]+)", r"√(\1)", text)
    text = " ".join(text.translate(_PASTED).split()).strip("$`")
    if text.count("=") == 1:  # "dL/dw = ...": the left side is only a label
        text = text.partition("=")[2].strip()
    text = re.sub(r"\b(np|numpy|math)\.", "", text)
    text = re.sub(r"\^ ?(T\b|\(T\))", ".T", text) if "T" not in symbols else text
    text = re.sub(r"\|([^|]+)\|", r"abs(\1)", text).replace("^", "**")

    def meant(word: re.Match[str]) -> str:
        same = [name for name in symbols if name.replace("_", "") == word[0].replace("_", "")]
        return same[0] if same else _SYNONYMS.get(word[0], word[0])

    return re.sub(_NAME, meant, text)


def _check_words(text: str, symbols: Collection[str]) -> None:
    if symbols and (call := re.search(r"\b(dot|matmul|sum)\(", text)):
        problem = f"A formula has no `{call[1]}`. For a sum of products, use `@`."
        raise _unreadable(problem, text, call.start())
    tokens = list(_TOKEN.finditer(text))
    for token in tokens:
        word = token[0]
        if word == "\\":
            raise _unreadable("Write it as in Python, not LaTeX: `a / b`, `exp(z)`.")
        if re.fullmatch(_NAME, word):
            if word not in (*symbols, *FUNCTIONS, *CONSTANTS):
                raise _unreadable(_unknown(word, symbols), text, token.start())
        elif len(word) == 1 and word not in "0123456789+-*/@(),":
            raise _unreadable(f"`{word}` has no meaning in a formula.", text, token.start())
    for left, right in pairwise(tokens):
        if left[0] in FUNCTIONS and left[0] not in symbols:
            if right[0] != "(":
                raise _unreadable(f"`{left[0]}` needs brackets after it.", text, right.start())
        elif re.search(r"[\w)]\.?$", left[0]) and re.match(r"[\w(]|\.\d", right[0]):
            problem = "A `*` is missing here: every product has to be written out."
            raise _unreadable(problem, text, right.start())


def _unknown(word: str, symbols: Collection[str]) -> str:
    if not symbols:
        return f"`{word}` is not known here: the answer is a number."
    problem = f"`{word}` is not a symbol of this exercise. You can use {listed(symbols)}."
    joined = re.fullmatch(f"(?:{'|'.join(map(re.escape, [*symbols, *FUNCTIONS]))})+", word)
    return problem + " Is a `*` missing?" * bool(joined)


def _evaluate(node: ast.expr, values: Mapping[str, Any]) -> Any:
    match node:
        case ast.Constant(value=int() | float() as number):
            return np.float64(number)
        case ast.Name(id=name) if name in values:
            return np.asarray(values[name], float)
        case ast.Attribute(value=matrix, attr="T"):
            return _evaluate(matrix, values).T
        case ast.UnaryOp(op=operator, operand=operand) if type(operator) in _OPERATORS:
            function, operands = _OPERATORS[type(operator)], [operand]
        case ast.BinOp(left=left, op=operator, right=right) if type(operator) in _OPERATORS:
            function, operands = _OPERATORS[type(operator)], [left, right]
        case ast.Call(func=ast.Name(id=name), args=operands, keywords=[]) if name in FUNCTIONS:
            function, count = FUNCTIONS[name], 2 if name in ("max", "min") else 1
            if len(operands) != count:
                raise _unreadable(f"`{name}` takes {count} argument{'s' * (count - 1)}.")
        case ast.Tuple():
            raise _unreadable("Give one formula, and write decimals with a point, as in `0.5`.")
        case _:
            raise _unreadable(f"`{ast.unparse(node)}` is not something that a formula can hold.")
    arrays = [_evaluate(operand, values) for operand in operands]
    try:
        return function(*arrays)
    except ValueError:
        shapes = " and ".join(shape_of(array.shape) for array in arrays)
        raise Fault(None, f"The shapes do not fit in `{ast.unparse(node)}`: {shapes}.") from None


def _unreadable(problem: str, text: str = "", place: int = 0) -> Fault:
    pointer = f"\n    {text}\n    {' ' * place}^" if text else ""
    return Fault(None, f"The formula was not understood. {problem}{pointer}", "error")
