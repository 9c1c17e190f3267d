"""Sends `nbgrader autograde` and Formgrader's button down the course's grading path.

nbgrader makes its exporter once, before it goes through the students. That is the one point at
which a plug-in sees them all and can still refuse, so the grading is done there. nbgrader then
finds each student's `autograded/` folder and skips it; or, with `--force`, deletes it and asks the
exporter for the notebook, which puts the stored results back.
"""

from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from nbconvert.exporters import NotebookExporter
from nbgrader.converters import Autograde, NbGraderException

from nncourse.errors import CourseError
from nncourse.grading.autograde.autograded import notebook_path
from nncourse.grading.autograde.grader import Grader
from nncourse.grading.course import Course
from nncourse.grading.gradebook import scores, store


def expect_lesson(assignment: str, student: str, notebooks: list[str]) -> None:
    """`Autograde.pre_convert_hook`. nbgrader rejects files that are not named after the lesson."""
    folder = Path(notebooks[0]).parent
    notebooks[:] = [str(folder / f"{folder.name}.ipynb")]


class GradingExporter(NotebookExporter):
    """`Autograde.exporter_class`."""

    def __init__(self, parent: Autograde, **keywords: Any) -> None:
        super().__init__(parent=parent, **keywords)
        self._course = Course(parent.coursedir, parent.config)
        self._graders: dict[str, Grader] = {}
        self._scores: dict[str, dict[str, scores.Scores]] = {}
        try:
            for lesson in sorted({Path(folder).name for folder in parent.assignments}):
                self._grade(lesson, parent)
        except CourseError as error:
            self.log.error("%s", error)
            raise NbGraderException(str(error)) from None

    def _grade(self, lesson: str, autograde: Autograde) -> None:
        self._graders[lesson] = Grader(self._course, lesson)
        students = [
            student
            for student in self._course.students(lesson)
            if fnmatchcase(student, self._course.directory.student_id)
        ]
        with self._course.gradebook() as gradebook:
            if not autograde.create_student:
                enrolled = {student.id for student in gradebook.students}
                students = [student for student in students if student in enrolled]
            graded = self._graders[lesson].grade(students, autograde.force)
            self._scores[lesson] = scores.read(gradebook, lesson)
            for student in graded:
                if result := store.result(gradebook, lesson, student):
                    say = self.log.warning if result.concerns else self.log.info
                    say("%s, %s: %s. %s", lesson, student, result.status, result.explanation)
        self.log.info("%s is graded. What nbgrader skips below is up to date.", lesson)

    def from_filename(
        self, filename: str, resources: Any = None, **keywords: Any
    ) -> tuple[Any, Any]:
        student, lesson = resources["nbgrader"]["student"], resources["nbgrader"]["assignment"]
        graded = notebook_path(self._course, lesson, student)
        if Path(filename) != graded:  # nbgrader passes its own copy through a second time
            # nbgrader may just have zeroed the scores. Without the notebook, both are put back.
            with self._course.lock():
                graded.unlink(missing_ok=True)
                self._graders[lesson].grade([student])
            self._keep_requests_for_review(lesson, student)
        return graded.read_text(encoding="utf-8"), resources | {"output_extension": ".ipynb"}

    def _keep_requests_for_review(self, lesson: str, student: str) -> None:
        """nbgrader clears "needs manual grade" when it finds no file with the lesson's name."""
        before = self._scores[lesson][student]
        if marked := [name for name in before.to_mark if before.cells[name] is not None]:
            with self._course.gradebook() as gradebook:
                for name in marked:
                    gradebook.find_grade(name, lesson, lesson, student).needs_manual_grade = True
                gradebook.db.commit()
