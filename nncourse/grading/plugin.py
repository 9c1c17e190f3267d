"""Sends `nbgrader autograde` and Formgrader's button down the course's grading path."""

from pathlib import Path
from typing import Any

from nbconvert.exporters import NotebookExporter
from nbgrader.converters import NbGraderException

from nncourse.errors import CourseError
from nncourse.grading import scores
from nncourse.grading.autograded import notebook_path
from nncourse.grading.course import Course
from nncourse.grading.grader import Grader


def expect_lesson(assignment: str, student: str, notebooks: list[str]) -> None:
    """`Autograde.pre_convert_hook`. nbgrader skips files that are not named after the lesson."""
    folder = Path(notebooks[0]).parent
    notebooks[:] = [str(folder / f"{folder.name}.ipynb")]


class GradingExporter(NotebookExporter):
    """`Autograde.exporter_class`. It grades the folder that the named notebook would be in."""

    def __init__(self, parent: Any, **keywords: Any) -> None:
        super().__init__(parent=parent, **keywords)
        self._course = Course(parent.coursedir, parent.config)
        # nbgrader skips a student who has been graded before, even if the work or a check has
        # changed since. So have it ask about everyone; the grader knows what is still current.
        self._force, parent.force = parent.force, True
        # Refuse now, if at all: once nbgrader starts on a student it deletes their old folder.
        lessons = sorted({Path(folder).name for folder in parent.assignments})
        try:
            self._graders = {lesson: Grader(self._course, lesson) for lesson in lessons}
            for grader in self._graders.values():
                grader.try_solution()
            with self._course.gradebook() as gradebook:
                self._before = {lesson: scores.read(gradebook, lesson) for lesson in lessons}
        except CourseError as error:
            self.log.error("%s", error)
            raise NbGraderException(str(error)) from None

    def from_filename(
        self, filename: str, resources: Any = None, **keywords: Any
    ) -> tuple[Any, Any]:
        student, lesson = resources["nbgrader"]["student"], resources["nbgrader"]["assignment"]
        graded = notebook_path(self._course, lesson, student)
        if Path(filename) != graded:  # nbgrader passes its own copy through a second time
            self._graders[lesson].grade([student], self._force)
            self._keep_requests_for_review(lesson, student)
        return graded.read_text(encoding="utf-8"), resources | {"output_extension": ".ipynb"}

    def _keep_requests_for_review(self, lesson: str, student: str) -> None:
        """nbgrader clears "needs manual grade" when it finds no file with the lesson's name."""
        before = self._before[lesson].get(student, scores.Scores())
        if marked := [name for name in before.to_mark if before.cells[name] is not None]:
            with self._course.gradebook() as gradebook:
                for name in marked:
                    gradebook.find_grade(name, lesson, lesson, student).needs_manual_grade = True
                gradebook.db.commit()
