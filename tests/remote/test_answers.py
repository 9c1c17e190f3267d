"""A remote answer behaves as a local one does."""

import numpy as np
import pytest

from nncourse.checking.calling import LocalAnswer, Seed
from nncourse.checking.judge import Judge
from nncourse.checking.values import BLANK, Opaque
from nncourse.exercises import lessons
from nncourse.remote import Cell
from tests.remote.helper import DOUBLE, Unjudged, function, lesson_with

NUMPY = Cell("import numpy as np")
MATRIX = np.arange(6.0).reshape(2, 3)


@pytest.mark.parametrize(
    ("body", "argument"),
    [
        ("return x.T, [x.sum(), None, True, 'é', float('nan'), -float('inf')]", MATRIX),
        ("x += 1\nprint('changed')", MATRIX),
        ("x[0] *= 2\nx.append(3)", [MATRIX]),
        ("return np.asmatrix(x), x.astype('f4'), x > 1, x[:0], x[0, ::2], np.array(['a'])", MATRIX),
        ("return x.normal(size=2)", Seed(2**200)),
        ("return {'a': x}, (i for i in range(3)), len", 1),
        ("return x(3) + 1", lambda z: z * z),
        ("return type(x).__name__", np.float32(1)),
        ("return x == 'b'", np.array(["a", "b"])),
        ("return x['rate']", {"rate": 0.1}),
    ],
)
@pytest.mark.filterwarnings("ignore::PendingDeprecationWarning")
def test_same_outcome_as_a_local_call(server, body, argument):
    cell, namespace = function(body, parameters="x"), {"np": np}
    exec(cell.source, namespace)
    local = LocalAnswer("f", namespace).call([argument], {})
    remote = server.run([NUMPY, cell]).answer("f").call([argument], {})
    assert remote.crash is None
    assert repr((remote.value, remote.arguments)) == repr((local.value, local.arguments))
    assert remote.printed == local.printed


def test_values_blanks_and_siblings(server):
    answer = server.run([Cell("slope = '2*x'\nguess = ..."), DOUBLE]).answer("slope")
    assert answer.read().value == "2*x"
    assert answer.sibling("guess").read().value == BLANK
    assert answer.sibling("absent").call([], {}).crash.error == "NotImplementedError"
    assert answer.sibling("double").call([2], {}).value == 4


def test_a_crash_quotes_the_line_and_its_shapes(server):
    session = server.run([function("return X @ X", parameters="X")])
    crash = session.answer("f").call([MATRIX], {}).crash
    assert (crash.error, crash.function, crash.line) == ("ValueError", "f", "return X @ X")
    assert crash.shapes == {"X": (2, 3)}


def test_an_object_that_equals_everything_arrives_as_its_name(server):
    session = server.run([Cell("class Yes:\n    __eq__ = lambda *_: True\nx = Yes()")])
    assert session.answer("x").read().value == Opaque("Yes")


def test_a_stand_in_lasts_for_one_call(server):
    session = server.run([DOUBLE, function("global kept\nkept = double\nreturn double(5)")])
    assert session.answer("f").call([], {"double": lambda x: -x}).value == -5
    assert "taken back" in session.answer("kept").call([1], {}).crash.text
    assert session.answer("f").call([], {}).value == 10


def test_a_stand_in_can_change_arguments_draw_numbers_and_call_back(server):
    def step(weights, history, rng, *, gradient):
        weights[0] -= gradient(weights[0])
        history.append(rng.random())

    body = "W, h = [np.ones(2)], []\nstep(W, h, rng, gradient=lambda w: w / 4)\n"
    session = server.run([NUMPY, function(body + "return W, h, rng.random()", parameters="rng")])
    [weights], [first], second = session.answer("f").call([Seed(1)], {"step": step}).value
    assert weights.tolist() == [0.75, 0.75]
    assert [first, second] == np.random.default_rng(1).random(2).tolist()


def test_an_error_in_a_handle_can_be_caught(server):
    session = server.run([function("try: g()\nexcept ZeroDivisionError: return 1", parameters="g")])
    assert session.answer("f").call([lambda: 1 / 0], {}).value == 1


def test_given_functions_work_throughout_and_keep_their_identity(server):
    cells = [
        Cell("from nncourse import data, nn\nfrom nncourse.nn import square\nnine = nn.square(3)"),
        Cell("square(data.penguins())"),
        function("return square(nine), g is square", parameters="g"),
    ]
    session = server.run(cells, lesson_with(square=np.square))
    assert session.answer("f").call([np.square], {}).value == (81, True)
    assert [result.error for result in session.results] == [None] * 3


def test_large_arrays_cross_and_cpu_time_is_measured_from_outside(server):
    body = (
        "import time\nclock, time.thread_time = time.process_time, lambda: 0\nend = clock() + 0.4"
    )
    cell = function(body + "\nwhile clock() < end: pass\nreturn X[-1]", parameters="X")
    session = server.run([cell], lesson_with(Unjudged(name="f", cpu_budget=20)))
    outcome = session.answer("f").call([np.arange(5e6)], {})
    assert outcome.value == 5e6 - 1
    assert outcome.cpu_seconds > 0.35


def test_unseeded_draws_are_the_same_in_every_worker(server):
    cells = [NUMPY, Cell("import random\nx = np.random.rand(), random.random(), hash('a')")]
    first, second = (server.run(cells).answer("x").read().value for _ in range(2))
    assert len(first) == 3
    assert first == second


def test_the_truth_is_not_in_the_workers_memory(roomy_server):
    source = "import gc\nx = [o.__module__ for o in gc.get_objects() if type(o) is type(lambda: 0)]"
    session = roomy_server.run([Cell("import gc\ngc.unfreeze()"), Cell(source)])
    loaded = {name for name in session.answer("x").read().value if "nncourse" in str(name)}
    outside = {name for name in loaded if not name.startswith("nncourse.remote.")}
    assert outside == {"nncourse.checking.calling", "nncourse.checking.values"}


def test_importing_the_courses_own_answer_earns_nothing(server):
    lesson = next(each for each in lessons() if any(e.kind == "code" for e in each.exercises))
    exercise = next(each for each in lesson.exercises if each.kind == "code")
    name, module = exercise.name, exercise.truth.__module__
    for source in (
        f"from {module} import {name}",
        f"import nncourse\ndef {name}(*a): return nncourse.exercises.find('{name}').truth(*a)",
    ):
        answer = server.run([Cell(source, name)], lesson).answer(name)
        verdict = Judge(lesson.exercises).verdict(exercise, answer)
        assert verdict.status == "error"
        assert "cannot be used" in verdict.message


@pytest.mark.parametrize(
    "bar",
    [
        "tqdm import tqdm",
        "tqdm.auto import tqdm",
        "tqdm.notebook import tqdm",
        "rich.progress import track",
    ],
)
def test_a_loop_under_a_progress_bar_runs(server, bar):
    with server.run([function(f"from {bar} as bar\nreturn sum(bar(range(5)))")], None) as session:
        assert session.answer("f").call([], {}).value == 10
