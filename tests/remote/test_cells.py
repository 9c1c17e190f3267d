"""Cells run as their author saw them run, less the pictures."""

import pytest

from nncourse.remote import Cell, CellResult
from tests.remote.helper import DOUBLE, still_works

HARMLESS = [
    "from nncourse import check, data, hint, needs\ncheck('f', 1)\nhint('f')",
    "from nncourse import *\nneeds(1, guess=2)",
    "import nncourse.plots.regression as plots\nplots.line(1).axes[0].set(title='')",
    "from nncourse import data\n(X, y), (a, *b, c) = data.split()\nX[:, 0] = -X.mean() / 2 ** y",
    "import numpy as np, nncourse\nX = nncourse.X\nnp.c_[np.ones(3) @ X].T, np.std(X), f'{X:.2f}'",
    "from nncourse.data import X, y\nprint((y == 1).sum(), X[y != 0], {X: 1}, float(y) or y)",
    "import matplotlib.pyplot as plt\nfig, (a, b) = plt.subplots(1, 2)\nfor ax in a.flat: pass",
    "import matplotlib as mpl\nmpl.rcParams['a'] = 1\nwith mpl.rc_context(): display(1)",
    "from IPython.display import Markdown\nclass Mine(Markdown): pass",
    "from ipywidgets import interact\n@interact(x=(0, 1))\ndef g(x): return x\nassert g(2) == 2",
    "%matplotlib inline\n%pip install nothing\n!ls\nfiles = !ls\nlen?\n%timeit 1",
    "\n%%time\n!ls",
    "%%capture\n%time y = 2\nz = %time y + 1\nassert z == 3",
    "if True:\n    !ls",
    "import time\ntime.sleep(1000)",
    "from __future__ import annotations\ndef g(x: Unknown): pass",
    "import dataclasses\n@dataclasses.dataclass\nclass A:\n    x: 'int'\nassert __name__[2] == 'm'",
    "import numpy as np\nnp.save('w', [1])\nassert np.load('w.npy') == 1",
]


@pytest.mark.parametrize("source", HARMLESS)
def test_harmless(roomy_server, source):
    session = roomy_server.run([Cell(f"{source}\n{DOUBLE.source}")])
    assert session.results[0].error is None
    assert still_works(session)


def test_honest_imports(roomy_server):
    pytest.importorskip("scipy")
    source = """
import csv, ctypes, datetime, hashlib, json, logging, pathlib, sqlite3, tempfile, unittest, zlib
import numpy.fft, numpy.polynomial, numpy.testing, scipy.linalg, scipy.special
float(scipy.special.expit(0) * scipy.linalg.det([[4.0]]))"""
    assert roomy_server.run([Cell(source)]).results == [CellResult(value="2.0")]


def test_a_line_that_needs_what_is_not_here_does_not_cost_the_rest_of_its_cell(server):
    session = server.run([Cell(f"import not_installed\nprint(from_a_figure)\n{DOUBLE.source}")])
    assert (session.results[0].error.name, session.results[0].error.line) == (
        "ModuleNotFoundError",
        1,
    )
    assert still_works(session)


@pytest.mark.parametrize("before", ["", "\n%%time\n!ls\n"])
def test_a_syntax_error_is_the_answers_reason(server, before):
    session = server.run([Cell(before + "def f(x):\n    return x +", answer="f"), DOUBLE])
    crash = session.answer("f").call([1], {}).crash
    assert (crash.error, crash.line) == ("SyntaxError", "return x +")
    assert session.results[0].error.line == 2 + before.count("\n")
    assert still_works(session)


@pytest.mark.parametrize(
    "source",
    ["(" * 10_000, "-" * 100_000 + "1", "a\0", "!a\n" * 50_000, "#" * 5_000_000],
    ids=["brackets", "signs", "null", "magics", "long"],
)
def test_absurd_source_loses_only_its_cell(roomy_server, source):
    session = roomy_server.run([Cell(source), DOUBLE])
    assert session.results[0].error
    assert still_works(session)


def test_output_is_capped_with_the_reason(roomy_server):
    [result] = roomy_server.run([Cell("print('x' * 30_000_000)\n'y' * 20_000")]).results
    assert result.stdout.endswith("30,000,001 characters, and the limit is 10,000.]")
    assert max(len(result.stdout), len(result.value)) < 10_100
    assert result.error is None


def test_an_instructors_cell_reports_what_nbgrader_scores(server):
    session = server.run([DOUBLE, Cell("import numpy as np\nfrom nncourse import check, nn")])
    assert session.test("assert double(2) == 4\nprint('ok')") == CellResult(stdout="ok\n")
    assert session.test("assert double(2) == 5\nprint('ok')").error.name == "AssertionError"
    assert session.test("double(0.25)").value == "0.5"
    assert session.test("double(0.25);").value is None
    assert "overflow" in session.test("np.exp(1000);").stderr
    session.test("kept = 1")
    assert session.test("import os; os._exit(0)").error.name == "Stopped"
    assert session.test("kept").value == "1"


@pytest.mark.parametrize(
    "test",
    [
        "check('f', f)",
        "assert f(1) == 2",
        "assert np.allclose(f(1), 2)",
        "assert abs(f(1) - 2) < 1e-9",
        "np.testing.assert_allclose(f(1), 0)",
        "if f(1) != 2: raise ValueError",
        "if float(f(1)) > 2: raise ValueError",
    ],
)
def test_a_stand_in_passes_no_test(roomy_server, test):
    setup = "import numpy as np\nfrom nncourse import check, nn\ndef f(x): return nn.f(x)"
    assert roomy_server.run([Cell(setup)]).test(test).error
