"""Late penalties, from whichever plug-in nbgrader is configured with."""

from nbgrader.api import Gradebook, SubmittedNotebook
from nbgrader.preprocessors import AssignLatePenalties
from traitlets.config import Config

from nncourse.grading.gradebook import scores
from nncourse.grading.lateness import extensions


def assign_penalties(gradebook: Gradebook, lesson: str, config: Config) -> None:
    """Work out the whole class's anew: marking by hand, a due date or an extension changes them."""
    extensions.apply(gradebook, lesson)
    hook = AssignLatePenalties(config=config)
    hook.assignment_id = hook.notebook_id = lesson
    hook.init_plugin()
    ids = scores.notebook_ids(gradebook, lesson)
    rows = []
    for student, standing in scores.read(gradebook, lesson).items():
        penalty = None
        if standing.seconds_late > 0:
            penalty = hook.plugin_inst.late_submission_penalty(
                student, standing.earned, standing.seconds_late
            )
        if penalty is not None:
            penalty = min(max(penalty, 0.0), standing.earned)
        if (penalty or 0.0) != standing.penalty:
            rows.append({"row": ids[student], "late_submission_penalty": penalty})
    scores.save(gradebook, SubmittedNotebook, rows)
    gradebook.db.commit()
