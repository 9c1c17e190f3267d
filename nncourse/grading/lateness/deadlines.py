"""`nncourse due` and `nncourse handed-in`: the times that late penalties are worked out from."""

import difflib
from datetime import datetime

from nncourse.errors import CourseError
from nncourse.grading import times
from nncourse.grading.collect import receipts
from nncourse.grading.course import Course
from nncourse.grading.gradebook.register import register
from nncourse.grading.lateness import extensions, late
from nncourse.grading.lateness.penalty import share_per_day
from nncourse.grading.master import Master
from nncourse.grading.submitted import TIMESTAMP_FILE


def due(
    course: Course, lesson: str, when: str | None = None, student: str | None = None
) -> list[str]:
    """Set the due date, or one student's; "none" removes it. Returns the dates as they stand."""
    lesson, zone = course.require_lesson(lesson), times.course_zone(course.config)
    share = share_per_day(course.config)
    moment = times.parse(when, zone) if when and when.lower() != "none" else None
    with course.lock(), course.gradebook() as gradebook:
        register(gradebook, lesson, Master.load(course, lesson).graded_cells)
        assignment = gradebook.find_assignment(lesson)
        if student is not None:  # an empty one, from a script, must not move the class's date
            enrolled = [each.id for each in gradebook.students]
            student = _find_student(course, lesson, student, enrolled)
        if when and student:
            _require_later(moment, assignment.duedate, zone)
            extensions.grant(gradebook, lesson, student, moment)
        elif when:
            assignment.duedate = moment
        gradebook.db.commit()
        late.assign_penalties(gradebook, lesson, course.config)
        if assignment.duedate is None:
            return [f"{lesson} has no due date, so no work is late."]
        return [
            f"{lesson} is due at {times.show(assignment.duedate, zone)}.",
            f"Each day begun after that costs {100 * share:g}% of the score.",
            *(
                f"  {student} has until {times.show(until, zone)}."
                for student, until in sorted(extensions.granted(gradebook, lesson).items())
            ),
        ]


def handed_in(course: Course, lesson: str, student: str, when: str) -> str:
    """Record when a submission was made, where the download did not say."""
    lesson, zone = course.require_lesson(lesson), times.course_zone(course.config)
    moment = times.parse(when, zone)
    with course.lock():
        student = _find_student(course, lesson, student, [])
        if not course.submitted(student, lesson).is_dir():
            raise CourseError(f"No work of {student} on {lesson} has been collected.")
        times.write_timestamp(course.submitted(student, lesson) / TIMESTAMP_FILE, moment)
    return f"{student} handed in at {times.show(moment, zone)}. Next: nncourse grade {lesson}"


def _find_student(course: Course, lesson: str, text: str, enrolled: list[str]) -> str:
    """`enrolled` are ids that will do although no work has been collected under them."""
    if student := receipts.student_called(course, lesson, text):
        return student
    if text in enrolled and text not in receipts.everyone(course):
        return text
    nearest = difflib.get_close_matches(text.casefold(), course.students(lesson), n=1, cutoff=0.5)
    advice = f"the nearest is {nearest[0]}" if nearest else "collect their work first"
    raise CourseError(f"No student {text!r} is known for {lesson}; {advice}.")


def _require_later(until: datetime | None, due: datetime | None, zone: times.Zone) -> None:
    if due is None:
        raise CourseError("Set the lesson's due date before you grant an extension.")
    if until and until < due:
        raise CourseError(f"An extension cannot end before the due date, {times.show(due, zone)}.")
