"""Generate notebooks/ from solutions/, with no answer showing and nobody's work lost."""

from nncourse.grading.release.publishing import check_release, release

__all__ = ["check_release", "release"]
