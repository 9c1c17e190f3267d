"""The instructor's side, as nbgrader plug-ins. Nothing on the learner's side imports it."""
