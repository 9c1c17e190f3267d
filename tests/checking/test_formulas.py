import ast

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nncourse import assess
from nncourse.checking.formulas import Formula
from nncourse.checking.typesetting import typeset


@pytest.mark.parametrize(
    "text",
    [
        "3*a*(a*x+1)^2",
        "  3 * a * ( a*x + 1 ) ** 2\n",
        "3·a·(a·x + 1)²",
        "3×a×(−a×x − 1)^2",
        "3*a^3*x^2 + 6*a^2*x + 3*a",
        "df/dx = 3*a*[a*x + 1]^{2}",
        "3*a*np.exp(2*np.log(|a*x + 1|))",
        "3*a*e^(2*ln(abs(a*x + 1)))",
        "6*½*a*(a*x + 1)^3 / (a*x + 1)",
        "$3.*a*(a*x + 1e0)^2$",
    ],
)
def test_any_equivalent_form_passes_as_people_type_it(text):
    assert assess("cube_slope", text).status == "correct"


@pytest.mark.parametrize("text", ["X.T @ r / N", "X^T @ r / N", "(1/N) * Xᵀ @ r", "r @ X / N"])
def test_matrix_formulas(text):
    assert assess("weight_gradient", text).status == "correct"


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("3a*(a*x+1)**2", "    3a*(a*x+1)**2\n     ^"),
        ("3*a(a*x+1)**2", "    3*a(a*x+1)**2\n       ^"),
        ("(a+1)(x+1)", "`*` is missing"),
        ("3*(ax+1)", "Is a `*` missing?"),
        ("3*b", "You can use `a` and `x`"),
        ("3*(a*x+1", "brackets do not pair up"),
        ("exp x", "needs brackets"),
        (r"\frac{a}{x}", "not LaTeX"),
        ("0,5*x", "decimals with a point"),
        ("max(x)", "takes 2 arguments"),
        ("a // x", "not something that a formula can hold"),
        ("np.dot(a, x)", "use `@`"),
        ("a.dot(x)", "use `@`"),
        ("a +", "cannot be read"),
        ("x+" * 200 + "x", "300 characters"),
    ],
)
def test_an_unreadable_formula_gets_its_cause(text, said):
    verdict = assess("cube_slope", text)
    assert verdict.status == "error"
    assert said in verdict.message


def test_shapes_that_do_not_fit_are_shown():
    assert "The shapes do not fit in `r @ X.T`" in assess("weight_gradient", "r @ X.T").message


def test_text_is_never_executed(tmp_path):
    target = tmp_path / "made"
    for text in (f"open({str(target)!r}, 'w')", "x.__class__", "9^9^9^9^9", "(lambda: x)()"):
        assert assess("cube_slope", text).status in ("error", "wrong")
    assert not target.exists()


def test_a_wrong_formula_gets_a_true_counter_example():
    verdict = assess("cube_slope", "a + x")
    lines = [line.split("=") for line in verdict.message.splitlines() if "=" in line]
    a, x, yours, true = (float(value) for _, value in lines)
    assert (yours, true) == pytest.approx((a + x, 3 * a * (a * x + 1) ** 2), rel=1e-4)


@pytest.mark.parametrize(
    ("text", "kind"),
    [("(y - w*x - b)*x", "sign"), ("2*(w*x + b - y)*x", "scale"), ("w*x + b - y", "missing-term")],
)
def test_formulas_are_diagnosed(text, kind):
    assert assess("weight_slope", text).mistake == kind


@pytest.mark.parametrize(
    ("text", "latex"),
    [
        ("1/1+a", r"\dfrac{1}{1} + a"),
        ("1/(1+a)", r"\dfrac{1}{1 + a}"),
        ("-a^2", "-{a}^{2}"),
        ("(-a)^2", r"{\left(-a\right)}^{2}"),
        ("a-(a-W2)", r"a - \left(a - W_{2}\right)"),
        ("a*a@W2", r"\left(a \cdot a\right) \mathbin{@} W_{2}"),
        ("λ*W2.T", r"\lambda \cdot {W_{2}}^\top"),
    ],
)
def test_a_formula_is_typeset_as_it_was_understood(text, latex):
    assert typeset(Formula(text, ("a", "W2", "lam")).tree) == latex


def test_a_pasted_root_needs_no_brackets():
    assert assess("batch_noise", "s/√B").status == "correct"
    assert assess("batch_noise", "√(s²/B)").status == "correct"


def test_a_rounded_constant_is_called_nearly_right():
    verdict = assess("batch_noise", "1.4142 * s / sqrt(2*B)")
    assert (verdict.status, verdict.mistake) == ("wrong", None)
    assert "very nearly right" in verdict.message


def test_a_number_may_be_typed_with_or_without_quotes():
    for answer in (0.62, "0.62", "31/50", np.float32(0.62)):
        assert assess("four_point_weight", answer).status == "correct"
    assert assess("four_point_weight", 0.61).status == "wrong"


pieces = st.sampled_from([*"ax012.+-*/^@()[],=|_ ²'e", "exp(", "max(", ".T", "**", "1e999", "if"])


@settings(derandomize=True, max_examples=500, deadline=None, database=None)
@given(st.one_of(st.lists(pieces, max_size=12).map("".join), st.text(max_size=12)))
def test_any_text_gets_a_verdict(text):
    verdict = assess("cube_slope", text)
    assert verdict.status != "correct"
    assert verdict.message


def test_the_deepest_formula_within_the_limit_is_read():
    formula = Formula("-" * 298 + "a", ("a",))
    assert isinstance(formula.tree, ast.UnaryOp)
    assert formula.evaluate({"a": 2}) == 2
    assert typeset(formula.tree).count("-") == 298
