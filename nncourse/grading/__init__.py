"""The instructor's side, as nbgrader plug-ins. Nothing on the learner's side imports it.

In the order of a week: `release`, `collect`, `autograde`, `report` and `export`. `lateness` works
out penalties, `gradebook` keeps the scores, and `simulation` makes up a class. The other modules
are what several of these share.
"""
