"""An answer is judged with the names that it had when the learner checked it."""

import pytest

from nncourse.cells import Role
from nncourse.remote import Server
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


@pytest.fixture(scope="module")
def server():
    with Server(confined=False) as started:
        yield started


def judged(server, notebook):
    with server.run(work_in(notebook).steps) as session:
        return session.answer("double").call([4], {}).value, session.answer("guess").read().value


@pytest.mark.parametrize("name", ["sum", "given", "helper", "TIMES"])
def test_a_name_used_again_below_the_check_does_not_break_the_answer(server, name):
    helper = "TIMES = 2\ndef helper(x):\n    return sum([x] * TIMES) * given()"
    notebook = edit(solved(), double=f"{helper}\ndef double(x):\n    return helper(x)")
    notebook = insert(notebook, "check-double", cell("mine", f"{name} = 5"))
    assert judged(server, edit(notebook, guess=f"guess = {name} + 2")) == (8, 7)


@pytest.mark.parametrize(
    ("after", "source"),
    [
        ("double", "def given():\n    return 2"),
        ("recap", "def given():\n    return 2\nassess = print\nassess('double', double)"),
    ],
)
def test_a_helper_that_the_last_check_saw_counts(server, after, source):
    notebook = edit(solved(), double="def double(x):\n    return x * given()")
    assert judged(server, insert(notebook, after, cell("mine", source))) == (8, 7)


def test_a_helper_may_first_be_defined_below_the_check(server):
    notebook = edit(solved(), double="def double(x):\n    return x * two()")
    notebook = insert(notebook, "recap", cell("mine", "def two():\n    return 2"))
    assert judged(server, notebook) == (8, 7)
