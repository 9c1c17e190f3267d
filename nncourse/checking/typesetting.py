"""LaTeX for a parsed formula, term for term: a learner must see what they typed, unsimplified."""

import ast
import re

_GREEK = {
    name: f"\\{name}"
    for name in ["alpha", "beta", "delta", "kappa", "mu", "omega", "pi", "rho", "sigma"]
} | {
    "lr": r"\eta",
    "lam": r"\lambda",
    "eps": r"\varepsilon",
    "sigmoid": r"\sigma",
}

# How tightly each form holds together. A part that is looser than its place needs brackets.
_SUM, _PRODUCT, _FRACTION, _ATOM = range(4)


def typeset(node: ast.expr) -> str:
    return _form(node)[0]


def _form(node: ast.expr) -> tuple[str, int]:
    match node:
        case ast.Constant(value=number):
            return repr(number), _ATOM
        case ast.Name(id=name):
            return _symbol(name), _ATOM
        case ast.Attribute(value=matrix):
            return rf"{{{_part(matrix, _ATOM)}}}^\top", _FRACTION
        case ast.UnaryOp(op=sign, operand=operand):
            return ("-" if isinstance(sign, ast.USub) else "+") + _part(operand, _PRODUCT), _SUM
        case ast.BinOp(left=left, op=ast.Add() | ast.Sub() as sign, right=right):
            between = "+" if isinstance(sign, ast.Add) else "-"
            return f"{typeset(left)} {between} {_part(right, _PRODUCT)}", _SUM
        case ast.BinOp(left=left, op=ast.Mult() | ast.MatMult() as times, right=right):
            between = r"\cdot" if isinstance(times, ast.Mult) else r"\mathbin{@}"
            signed = isinstance(left, ast.UnaryOp)
            # `*` and `@` do not associate with each other, so show which came first.
            mixed = isinstance(left, ast.BinOp) and type(left.op) is not type(times)
            first = typeset(left) if signed else _part(left, _FRACTION if mixed else _PRODUCT)
            return f"{first} {between} {_part(right, _FRACTION)}", _SUM if signed else _PRODUCT
        case ast.BinOp(left=left, op=ast.Div(), right=right):
            return rf"\dfrac{{{typeset(left)}}}{{{typeset(right)}}}", _FRACTION
        case ast.BinOp(left=left, op=ast.Pow(), right=right):
            return f"{{{_part(left, _ATOM)}}}^{{{typeset(right)}}}", _FRACTION
        case ast.Call(func=ast.Name(id="sqrt"), args=[argument]):
            return rf"\sqrt{{{typeset(argument)}}}", _FRACTION
        case ast.Call(func=ast.Name(id=name), args=arguments):
            function = _GREEK.get(name, rf"\operatorname{{{name}}}")
            return rf"{function}\left({', '.join(map(typeset, arguments))}\right)", _ATOM
    return r"\ldots", _ATOM


def _part(node: ast.expr, tightness: int) -> str:
    latex, own = _form(node)
    return latex if own >= tightness else rf"\left({latex}\right)"


def _symbol(name: str) -> str:
    """`W2` and `p_k` get subscripts, `y_hat` a hat, and `alpha` its Greek letter."""
    stem, _, rest = re.sub(r"(?<=[A-Za-z])(?=\d)", "_", name, count=1).partition("_")
    letter = _GREEK.get(stem, stem if len(stem) == 1 else rf"\mathit{{{stem}}}")
    if rest in ("hat", "bar"):
        return rf"\{rest}{{{letter}}}"
    return f"{letter}_{{{_GREEK.get(rest, rest.replace('_', ','))}}}" if rest else letter
