"""Through real `nbgrader autograde`, in a fresh clone: solutions earn all, and releases nothing."""

import pytest

from nncourse.cells import Role, read_lessons
from tests.grading.helper import REPOSITORY, hand_in, make_course, master_of, outcome, run
from tests.grading.notebooks import untouched

LESSONS = read_lessons(REPOSITORY / "solutions")


@pytest.fixture(scope="module")
def graded(tmp_path_factory, confinement):
    root = make_course(tmp_path_factory.mktemp("lessons"), *LESSONS)
    for lesson in LESSONS:
        hand_in(root, "solution", lesson, master_of(lesson))
        hand_in(root, "untouched", lesson, untouched(lesson))
    run(root, "nbgrader", "autograde", "*")
    return root


@pytest.mark.parametrize("lesson", LESSONS)
def test_the_solution_earns_every_automatic_point_and_the_release_none(graded, lesson):
    results, scores = outcome(graded, lesson)
    automatic = {cell.name: cell.points for cell in LESSONS[lesson].having(Role.CHECK, Role.TEST)}
    written = dict.fromkeys(cell.name for cell in LESSONS[lesson].having(Role.EXPLAIN))
    assert scores["solution"].cells == automatic | written
    assert results["solution"].notes == []
    assert scores["untouched"].cells == dict.fromkeys(automatic | written, 0)
    assert results["untouched"].status == "blank"
    assert {mark.status for mark in results["untouched"].marks} == {"not_attempted"}
