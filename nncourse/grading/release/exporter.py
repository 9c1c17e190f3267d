"""Gives `nbgrader generate_assignment` and Formgrader's Generate the course's own release."""

from pathlib import Path
from typing import Any

from nbconvert import NotebookExporter
from nbgrader.converters import NbGraderException

from nncourse.errors import CourseError
from nncourse.grading.course import Course
from nncourse.grading.release.publishing import publish


class ReleaseExporter(NotebookExporter):
    """Takes over the loop of the converter that creates it.

    That loop deletes the released folder before any preprocessor or hook can object, and copies
    every support file. The exporter is the only configurable part that is made before it starts.
    """

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.converter = options["parent"]
        self.converter.convert_notebooks = self.release

    def release(self) -> None:
        converter = self.converter
        course = Course(converter.coursedir, converter.config)
        names = [Path(folder).name for folder in converter.assignments]
        try:
            for line in publish(course, names, use_gradebook=not converter.no_database):
                converter.log.info(line)
        except CourseError as refusal:
            converter.log.error(str(refusal))
            raise NbGraderException(str(refusal)) from None
