import numpy as np
import pytest

from nncourse import data, nn
from nncourse.errors import CourseError
from nncourse.explorers import playground
from nncourse.explorers.play.desk import Desk
from nncourse.explorers.play.points import FEATURES

pytestmark = pytest.mark.filterwarnings("error")
BIRDS = data.penguins()
X = np.column_stack([BIRDS.bill_length, BIRDS.flipper_length])
SPECIES = np.array(BIRDS.species_names)[BIRDS.species]


def relu(z):
    return np.maximum(z, 0)


def relu_slope(z):
    return (z > 0) * 1.0


def he_normal(fan_in, fan_out, rng):
    return rng.normal(0, np.sqrt(2 / fan_in), (fan_in, fan_out))


def heavy_ball_step(w, v, grad, lr, alpha):
    v = alpha * v - lr * grad
    return w + v, v


def backprop_deep(X, Y, weights, biases):
    return nn.Network.from_weights(weights, biases, "sigmoid").gradient(X, Y)


def assert_code_repeats(shown, **names):
    assert not shown.problem
    namespace = {**globals(), **names}
    exec(shown.code(), namespace)
    assert np.array_equal(namespace["net"].parameters, shown.run.network.parameters)
    assert namespace["trainer"].history.validation_loss == shown.run.history.validation_loss


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"data": "spirals", "classes": 3, "features": list(FEATURES), "hidden": [5, 3], "seed": 4},
        {"data": "bumps", "init": "normal(3)", "data_seed": 2, "hidden": [], "batch_size": None},
        {"activation": (relu, relu_slope), "init": he_normal, "optimizer": heavy_ball_step},
        {"activation": "sigmoid", "gradient": backprop_deep, "optimizer": nn.adam_step},
        {"lr": np.float64(0.2), "hidden": [np.int64(3)], "train_share": 0.9},
    ],
)
def test_the_code_repeats_the_run(settings):
    shown = playground(**settings)
    assert_code_repeats(shown)
    shown.step(3)
    assert_code_repeats(shown)


@pytest.mark.parametrize("y", [SPECIES, list(SPECIES), BIRDS.species * 2 - 1, BIRDS.mass])
def test_the_code_repeats_a_run_on_own_arrays(y):
    assert_code_repeats(playground((X, y), epochs=2), y=y)


def test_the_code_repeats_changes_made_on_the_way():
    shown = playground(epochs=2)
    for change in ({"optimizer": "adam", "lr": 0.01}, {"dropout": 0.3, "l1": 0.001}, {"l2": 0.1}):
        shown.set(optimizer="rmsprop")  # looked at, and never trained with
        shown.set(**{"optimizer": "adam", **change})
        shown.step(2)
    assert shown.run.history.epochs == 8
    assert_code_repeats(shown)


def test_divergence_is_reported_and_a_lower_rate_goes_on():
    shown = playground("plane", activation="relu", lr=10, epochs=20)
    assert "diverged" in shown.readout
    shown.step()
    shown.set(lr=0.001)
    shown.step(2)
    assert_code_repeats(shown)


def test_it_learns_as_it_opens():
    run = playground(epochs=450).run  # five seconds of play
    assert run.network.accuracy(*run.held_out) > 0.95


def test_it_learns_own_sorted_arrays_in_their_own_units():
    run = playground((X, SPECIES), epochs=30).run
    assert run.network.sizes[-1] == 3
    assert run.network.accuracy(*run.held_out) > 0.9


def test_a_gradient_for_another_activation_is_pointed_out():
    shown = playground(gradient=backprop_deep, activation="sigmoid")
    assert "not give the gradient" not in shown.readout
    shown.set(activation="relu")
    assert "not give the gradient" in shown.readout


def test_a_function_that_raises_pauses_the_run_and_is_quoted():
    def broken_step(w, grad, lr):
        return w - lr * grad[:2]

    desk = Desk(playground(optimizer=broken_step))
    desk.play.click()
    desk.clock.value += 1
    assert "return w - lr * grad[:2]" in desk.screen.text.value
    assert not desk.clock.playing
    desk.menus.menus["optimizer"].value = "sgd"
    assert "Epoch 0" in desk.screen.text.value


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"data": "moon"}, "moons"),
        ({"rate": 1}, "lr"),
        ({"hidden": 4}, "must be a list"),
        ({"hidden": [21]}, "at most 20"),
        ({"features": []}, "at least one feature"),
        ({"dropout": 1}, "less than 1"),
        ({"activation": relu}, "pair of functions"),
        ({"optimizer": 3}, "name or a function"),
        ({"data": X}, "pair of arrays"),
        ({"data": (X[:, 0], SPECIES)}, r"\(N, 2\)"),
        ({"data": (X, SPECIES[1:])}, "for each row"),
        ({"data": (X * np.nan, SPECIES)}, "NaN"),
        ({"data": (X, np.zeros(len(X)))}, "2 to 10 classes"),
        ({"data": (np.zeros((5001, 2)), np.arange(5001))}, "5000"),
    ],
)
def test_bad_input_is_refused_by_name(settings, words):
    with pytest.raises(CourseError, match=words):
        playground(**settings)


def test_every_menu_at_its_extremes_trains_and_changes_the_run():
    desk = Desk(playground(samples=50, epochs=1))
    shown = desk.playground
    menus = [menu for menu in desk.menus.menus.values() if not menu.disabled]
    for menu in [*menus, desk.menus.layers, desk.menus.units[0]]:
        start, seen = menu.index, set()
        for index in (0, len(menu.options) - 1):
            menu.index = index
            if shown.run.history.epochs:
                shown.reset()
            shown.step(2)
            assert not shown.problem, (menu.description, index)
            seen.add(shown.run.network.parameters.tobytes())
        assert len(seen) == 2, menu.description
        menu.index = start


def test_the_largest_network_on_the_most_classes_is_drawn():
    shown = playground("rings", classes=10, features=list(FEATURES), hidden=[20] * 6)
    before = shown.frame.tobytes()
    shown.step()
    assert not shown.problem and shown.frame.tobytes() != before


def test_the_buttons():
    desk = Desk(playground())
    shown = desk.playground
    play, step, reset, new_weights, new_points = desk.buttons
    first = shown.run
    start = first.network.parameters.copy()
    step.click()
    assert shown.run.history.epochs == 1
    play.click()
    desk.clock.value += 1
    play.click()
    desk.clock.value += 1  # a tick that arrives after Pause
    assert shown.run.history.epochs == 4
    reset.click()
    assert np.array_equal(shown.run.network.parameters, start)
    new_weights.click()
    assert not np.array_equal(shown.run.network.parameters, start)
    assert np.array_equal(shown.run.points.X, first.points.X)
    new_points.click()
    assert not np.array_equal(shown.run.points.X, first.points.X)


def test_the_last_feature_cannot_be_switched_off():
    desk = Desk(playground(features=["x1"]))
    desk.menus.features["x1"].value = False
    assert desk.menus.features["x1"].value
    assert "at least one feature" in desk.screen.text.value


def test_menus_follow_changes_made_in_code():
    desk = Desk(playground())
    desk.playground.set(lr=0.07, hidden=[3, 9], init=he_normal)
    assert desk.menus.menus["lr"].value == 0.07
    assert desk.menus.menus["init"].value == "yours"
    assert [menu.value for menu in desk.menus.units[: desk.menus.layers.value]] == [3, 9]
