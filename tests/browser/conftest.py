import os

import pytest

from tests.browser.lab import find_chromium, jupyterlab


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """The folder that JupyterLab serves."""
    return tmp_path_factory.mktemp("lab")


@pytest.fixture(scope="module")
def running_lab(folder):
    """Not for the whole session: while playwright is open, its event loop disturbs other tests."""
    if find_chromium() is None:
        reason = "The browser tests need Chromium, and there is none on PATH."
        if os.environ.get("NNCOURSE_REQUIRE_BROWSER") == "1":
            pytest.fail(reason)
        pytest.skip(reason)
    with jupyterlab(folder) as lab:
        yield lab


@pytest.fixture
def lab(running_lab):
    yield running_lab
    if running_lab.notebook.count():
        running_lab.close()
