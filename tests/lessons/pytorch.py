"""Holds a lesson's own update step to the recorded path of PyTorch's."""

import itertools

import numpy as np

from nncourse.nn.paths import follow
from tests.nn.record_pytorch import CASES, RECORD, START, STEPS, gradient


def assert_follows_pytorch(step, case):
    t = itertools.count(1)
    path = follow(step, lambda w: gradient(w, next(t)), START, STEPS, **CASES[case][0])
    with np.load(RECORD) as record:
        np.testing.assert_allclose(path[1:], record[case], atol=1e-10)
