"""An answer is judged with the names that it had when the learner checked it."""

import pytest

from nncourse.cells import Role
from tests.cells.sample import cell, edit, insert, master, released, run, solved, work_in


def with_figure(source, **answers):
    notebook = edit(released(edit(master(), figure=source)), **answers)
    return work_in(notebook, edit(master(), figure=source))


def test_an_answer_may_be_worked_out_from_a_figures_variable():
    assert run(with_figure("size = 3\nsize += 1", guess="guess = 2 * size"))["guess"] == 8


def test_so_may_the_own_cell_that_it_rests_on():
    lesson = edit(master(), figure="size = 3")
    notebook = edit(released(edit(master(), figure="size = 3")), guess="guess = area + 1")
    notebook = insert(notebook, "figure", cell("mine", "area = size**2"))
    assert run(work_in(notebook, lesson))["guess"] == 10


@pytest.mark.parametrize(
    "answer",
    [
        "guess = 7",
        "size = 5\nguess = size",
        "def twice(size):\n    return 2 * size\nguess = twice(1)",
        "guess = sum(size for size in range(3))",
    ],
)
def test_a_figure_that_no_answer_needs_is_not_run(answer):
    work = with_figure("size = 3", guess=answer)
    assert Role.FIGURE not in {step.role for step in work.steps}


@pytest.mark.parametrize("name", ["sum", "given"])
def test_a_later_variable_does_not_break_a_function_that_an_answer_calls(name):
    notebook = edit(solved(), double="def double(x):\n    return sum([x, x]) * given()")
    notebook = insert(notebook, "check-double", cell("mine", f"{name} = 5"))
    namespace = run(work_in(edit(notebook, guess=f"guess = {name} + 2")))
    assert (namespace["double"](4), namespace["guess"]) == (8, 7)


def test_a_function_of_the_learners_own_keeps_its_place():
    notebook = edit(solved(), double="def double(x):\n    return x * given()")
    notebook = insert(notebook, "recap", cell("mine", "def given():\n    return 2"))
    assert run(work_in(notebook))["double"](4) == 8
