import numpy as np

from nncourse import nn


def blend_by_loop(w, v, grad, lr, alpha):
    w, v = w.copy(), v.copy()
    for place in np.ndindex(w.shape):
        v[place] += (1 - alpha) * (-lr * grad[place] - v[place])
        w[place] += v[place]
    return [w.tolist(), v.tolist()]


def heavy_in_place(w, v, grad, lr, alpha):
    v *= alpha
    v -= lr * grad
    w += v
    return w, v


def pytorch(w, b, grad, lr, alpha):
    return w - lr * alpha * b - lr * grad, grad + b * alpha


RIGHT = {
    "momentum_step": [
        blend_by_loop,
        lambda w, v, g, lr, a: np.float32([w + (u := np.average([v, -lr * g], 0, [a, 1 - a])), u]),
    ],
    "heavy_ball_step": [
        lambda w, v, *rest: heavy_in_place(w.astype(np.float32), v.astype(np.float32), *rest),
        lambda w, v, g, lr, a: blend_by_loop(w, v, g, lr / (1 - a), a),
    ],
    "buffer_step": [
        pytorch,
        lambda w, b, g, lr, a: ((r := heavy_in_place(w.copy(), -lr * b, g, lr, a))[0], -r[1] / lr),
    ],
}

WRONG = {
    "momentum_step": [
        ("other-convention", lambda w, v, g, lr, a: (w + (u := a * v - lr * g), u)),
        ("other-convention", pytorch),
        ("other-convention", lambda w, v, g, lr, a: (w - lr * (u := a * v + (1 - a) * g), u)),
        ("other-convention", lambda w, v, g, lr, a: (w - (u := a * v + (1 - a) * lr * g), u)),
        ("other-convention", lambda *given: blend_by_loop(*given)[::-1]),
        ("optimizer-state", lambda w, v, g, lr, a: (w + v, a * v - (1 - a) * lr * g)),
        ("optimizer-state", lambda w, v, g, lr, a: (w + a * v - (1 - a) * lr * g, -lr * g)),
        ("optimizer-state", lambda w, v, g, lr, a: (w + lr * (u := a * v - (1 - a) * lr * g), u)),
        ("sign", lambda w, v, g, lr, a: (w + (u := a * v + (1 - a) * lr * g), u)),
        ("wrong-variable", lambda w, v, g, lr, a: (w + (u := (1 - a) * v - a * lr * g), u)),
        ("wrong-variable", lambda w, v, g, lr, a: (w + (u := 0.9 * v - 0.1 * lr * g), u)),
    ],
    "heavy_ball_step": [
        ("other-convention", blend_by_loop),
        ("other-convention", pytorch),
        ("other-convention", lambda w, v, g, lr, a: (w - (u := a * v + lr * g), u)),
        ("optimizer-state", lambda w, v, g, lr, a: (w + a * v - lr * g, v)),
        ("optimizer-state", lambda w, v, g, lr, a: (w - lr * g, -lr * g)),
        ("missing-term", lambda w, v, g, lr, a: (w + (u := v - lr * g), u)),
        ("sign", lambda w, v, g, lr, a: (w - (u := a * v - lr * g), u)),
        ("mutation", heavy_in_place),
    ],
    "buffer_step": [
        ("wrong-variable", lambda w, b, g, lr, a: (w - g * lr, g + a * b)),
        ("other-convention", lambda w, b, g, lr, a: (w + (u := a * b - lr * g), u)),
        ("optimizer-state", lambda w, b, g, lr, a: (w - lr * b, a * b + g)),
        ("optimizer-state", lambda w, b, g, lr, a: (w - lr * (a * b + g), g)),
        ("sign", lambda w, b, g, lr, a: (w + lr * (u := a * b + g), u)),
    ],
}


def terminal_velocity(lr, g, alpha, **_):
    v = 0.0
    for _ in range(300):
        v = nn.heavy_ball_step(0.0, v, g, lr, alpha)[1]
    return v


def damped_limit(h, alpha, **_):
    """By bisection, the rate at which a step, as a matrix on (w, v), begins to stretch."""
    stable, unstable = 0.0, 1000.0
    w, v = np.eye(2)
    for _ in range(40):
        lr = (stable + unstable) / 2
        stretch = np.abs(np.linalg.eigvals(nn.momentum_step(w, v, h * w, lr, alpha))).max()
        stable, unstable = (lr, unstable) if stretch < 1 else (stable, lr)
    return stable


DERIVED = {"terminal_velocity": terminal_velocity, "damped_limit": damped_limit}
