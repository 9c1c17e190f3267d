"""The class report and each student's feedback. `command.report` is the way in."""
