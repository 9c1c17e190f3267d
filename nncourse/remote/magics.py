"""IPython's own syntax, such as `%pip`, `!ls` and `x?`, as plain Python."""

import re
import warnings

# Under these the body is ordinary code. Under any other cell magic, it does not run.
TRANSPARENT_MAGIC = re.compile(r"\A(\s*%%(time|capture|prun)\b.*)+")
# IPython reads the whole cell again for each magic in it, and here that is the judge's time.
MOST_WORK = 1_000_000


def as_python(source: str) -> str:
    """The same lines with each magic as a call on `get_ipython()`; unchanged if that fails."""
    if len(source) * (1 + sum(map(source.count, "%!?"))) > MOST_WORK:
        return source
    from IPython.core.inputtransformer2 import TransformerManager  # slow, and seldom needed

    magic = TRANSPARENT_MAGIC.match(source)
    body = source[magic.end() :] if magic else source
    body = re.sub(r"\A([ \t\r]*\n)+", "", body)
    lines_dropped = source.count("\n") - body.count("\n")
    try:
        with warnings.catch_warnings(action="ignore"):
            return "\n" * lines_dropped + TransformerManager().transform_cell(body)
    except Exception:  # it has no error of its own for text that is not code
        return source
