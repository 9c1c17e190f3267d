"""Makes nbval stricter. It is here, and not in tests/, so that it reaches solutions/."""

import pytest
from nbval.plugin import IPyNbCell


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item):
    """A solved lesson shows no warning: a learner would take it for a mistake of their own."""
    yield
    if isinstance(item, IPyNbCell):
        outputs = item.test_outputs or ()
        warnings = "".join(out["text"] for out in outputs if out.get("name") == "stderr")
        assert not warnings, f"The cell wrote to stderr:\n{warnings}"
