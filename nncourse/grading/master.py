"""A lesson as the grader needs it: what is asked, how it is scored, and what may be shown."""

import json
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from nncourse import exercises
from nncourse.cells import Cell, Notebook, Role, lesson_path, read_lessons, read_notebook
from nncourse.cells.code import checked_names, needed_by, statements
from nncourse.checking.exercise import Lesson
from nncourse.errors import CourseError
from nncourse.grading.course import Course
from nncourse.grading.release.pipeline import generate


@dataclass(frozen=True)
class Question:
    """A cell that carries points. With neither exercises nor tests, a person marks it."""

    cell: Cell
    exercises: tuple[str, ...] = ()  # those that it calls `check` on
    has_tests: bool = False  # it holds the instructor's own code, such as an assert
    hidden: bool = False  # some of that code is not in the release
    preparation: tuple[Cell, ...] = ()  # the ordinary cells whose names that code uses


@dataclass(frozen=True)
class Master:
    name: str
    lessons: dict[str, Notebook]  # all the masters, so that another lesson can be recognised
    release: str  # the text of the released notebook
    graded_cells: list[Any]  # as the gradebook records them

    @classmethod
    def load(cls, course: Course, name: str) -> "Master":
        path = lesson_path(course.solutions, name)
        generated = generate(path)
        lessons = read_lessons(course.solutions) | {name: read_notebook(path)}
        return cls(name, lessons, generated.text, generated.graded_cells)

    @property
    def notebook(self) -> Notebook:
        return self.lessons[self.name]

    @cached_property
    def cells(self) -> list[dict[str, Any]]:
        """The released cells, with no solution, rubric or hidden test."""
        return json.loads(self.release)["cells"]

    @cached_property
    def questions(self) -> list[Question]:
        shown = {cell["id"]: "".join(cell["source"]) for cell in self.cells}
        found = []
        for position, cell in enumerate(self.notebook.cells):
            marks = cell.json["metadata"].get("nbgrader", {})
            if cell.role in (Role.CHECK, Role.TEST):
                names = tuple(sorted(checked_names(cell.source)))
                has_tests = not names or len(statements(cell.source) or ()) != len(names)
                preparation = _needed(cell, self.notebook.cells[:position]) if has_tests else ()
                hidden = shown[cell.id] != cell.source
                found.append(Question(cell, names, has_tests, hidden, preparation))
            elif marks.get("grade") or marks.get("task"):
                found.append(Question(cell))
        return found

    @property
    def lesson(self) -> Lesson:
        """The declarations of the exercises. An instructor's notebook may mix several lessons'."""
        names = [name for question in self.questions for name in question.exercises]
        try:
            homes = list({home.name: home for home in map(exercises.lesson_of, names)}.values())
        except LookupError as error:
            raise CourseError(f"{self.name} cannot be graded. {error}") from None
        if len(homes) == 1:
            return homes[0]
        declared = tuple(exercise for home in homes for exercise in home.exercises)
        given = {name: function for home in homes for name, function in home.given.items()}
        return Lesson(self.name, self.name, declared, given)


def _needed(test: Cell, above: tuple[Cell, ...]) -> tuple[Cell, ...]:
    """The ordinary cells above a test that define what it mentions, or what they do in turn."""
    cells = [cell for cell in above if cell.kind == "code"]
    needed = needed_by([len(cells)], [cell.source for cell in (*cells, test)])
    return tuple(
        c for position, c in enumerate(cells) if position in needed and c.role is Role.FIGURE
    )
