"""The process that runs a learner's code. It holds no truth, and the judge trusts none of it."""

import builtins
import importlib
import os
import random
import socket
from dataclasses import astuple
from typing import Any

import numpy as np

from nncourse.checking.calling import LocalAnswer, Outcome, describe_crash
from nncourse.remote import inert
from nncourse.remote.channel import Channel
from nncourse.remote.inert import Inert
from nncourse.remote.limits import OUT_OF_MEMORY, Limits
from nncourse.remote.notebook import Notebook

COMMON_IMPORTS = ("numpy.random", "numpy.typing", "copy", "decimal", "fractions", "statistics")


def prepare() -> None:
    """What is the same for all workers, so that a server can do it once."""
    for name in COMMON_IMPORTS:
        importlib.import_module(name)
    inert.install()
    np.random.seed(0)  # noqa: NPY002 (regrading gives the same result, whatever an answer draws on)


def close_standard_streams() -> None:
    nowhere = os.open(os.devnull, os.O_RDWR)
    for standard in (0, 1, 2):
        os.dup2(nowhere, standard)
    os.close(nowhere)


def serve(connection: socket.socket, limits: Limits) -> None:
    """Do as the judge asks, until it hangs up."""
    random.seed(0)  # here, because a fork seeds it afresh
    channel = _WorkerEnd(connection, limits)
    notebook = Notebook(limits.output_characters, lambda line: channel.send("reached", line))
    channel.send("ready", os.getpid())
    try:
        _obey(channel, notebook)
    except MemoryError:
        os._exit(OUT_OF_MEMORY)


def _obey(channel: Channel, notebook: Notebook) -> None:
    kept: dict[str, dict[str, Any]] = {}
    while True:
        match channel.receive():
            case ("given", functions):
                Inert.given = functions
            case ("keep", names_by_answer):
                now = vars(builtins) | notebook.namespace
                for answer, names in names_by_answer.items():
                    kept[answer] = {name: now[name] for name in names if name in now}
            case ("run", name, source, before_line):
                Inert.judging = name.startswith(inert.TEST_CELL)
                result = notebook.run(name, source, before_line)
                channel.send("ran", *astuple(result))
            case ("answer", name, arguments, stand_ins):
                Inert.judging = True
                try:
                    rebound = kept.get(name, {}) | stand_ins
                    outcome = _try_answer(notebook.namespace, name, arguments, rebound)
                    _report(channel, outcome, name in notebook.namespace)
                except BaseException as error:  # a result too large to send, among others
                    _report(channel, Outcome(crash=describe_crash(error, notebook.namespace)), True)


class _WorkerEnd(Channel):
    def invoke(self, number: int, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
        for argument in (*arguments, *keywords.values()):
            if isinstance(argument, Inert):  # such as the course's data, in a set-up cell
                return argument
        return super().invoke(number, arguments, keywords)


def _try_answer(namespace: dict[str, Any], name: str, arguments: Any, stand_ins: Any) -> Outcome:
    answer = LocalAnswer(name, namespace)
    if isinstance(answer.target, Inert):
        raise answer.target.refusal()
    return answer.read() if arguments is None else answer.call(arguments, stand_ins)


def _report(channel: Channel, outcome: Outcome, defined: bool) -> None:
    crash = outcome.crash and astuple(outcome.crash)
    channel.send("answered", outcome.value, outcome.arguments, crash, outcome.printed, defined)
