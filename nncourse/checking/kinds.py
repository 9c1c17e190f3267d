"""All that a module of exercises needs to declare them."""

from nncourse.checking.calling import Seed
from nncourse.checking.code import Code, Mistake
from nncourse.checking.comparing import as_array
from nncourse.checking.derive import Derive, signed
from nncourse.checking.exercise import Lesson
from nncourse.checking.properties import Property, Run, Value
from nncourse.checking.questions import Explain, Predict
from nncourse.checking.trials import Edge
from nncourse.checking.verdict import Cause, Fault

__all__ = [
    "Cause",
    "Code",
    "Derive",
    "Edge",
    "Explain",
    "Fault",
    "Lesson",
    "Mistake",
    "Predict",
    "Property",
    "Run",
    "Seed",
    "Value",
    "as_array",
    "signed",
]
