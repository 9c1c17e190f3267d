"""Learn neural networks by building them. These four functions are all that a lesson needs."""

from nncourse.notebook import assess, check, hint, needs

__all__ = ["assess", "check", "hint", "needs"]
