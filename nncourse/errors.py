"""The error that commands report as one sentence, with no traceback."""


class CourseError(Exception):
    """Something that the user can put right. The message says what, and how."""
