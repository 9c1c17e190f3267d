"""Measures a worker from outside, where its code cannot interfere, and stops it at a limit."""

import contextlib
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import psutil

from nncourse.remote.limits import MB, Limits, Stopped, too_much_memory

TICK = 0.02  # seconds between looks


class Watchdog:
    """Counts the worker's CPU time, the judge's on its behalf, and any time that it sits idle."""

    def __init__(self, pid: int, scratch: Path, limits: Limits) -> None:
        self._process = psutil.Process(pid)
        self._scratch = scratch
        self._limits = limits
        self._cpu = 0.0
        self._next_look = time.monotonic() + TICK
        self._address_space: int | None = None
        self._read_cpu()
        self.start(limits.answer_seconds, "")

    def start(self, seconds: float, overrun: str) -> None:
        """Allow `seconds` from now; `overrun` is the reason to give after that."""
        self._allowed, self._overrun = seconds, overrun
        self._cpu_before, self._judge_before = self._cpu, time.thread_time()
        self._idle = self._waited = 0.0
        self._address_space = None

    def cpu_seconds(self) -> float:
        """The worker's own, since the start, as last read by `spent`."""
        return self._cpu - self._cpu_before

    def spent(self) -> float:
        self._read_cpu()
        busy = self.cpu_seconds() + time.thread_time() - self._judge_before
        return max(busy + self._idle, self._waited / self._limits.patience)

    def look(self, silent: bool = False) -> None:
        """Raise `Stopped` past a limit. `silent` says that a whole tick was spent in waiting."""
        if not silent and time.monotonic() < self._next_look:
            return
        self._next_look = time.monotonic() + TICK
        self._waited += TICK  # counted, not read off a clock, as a laptop may have been asleep
        with contextlib.suppress(psutil.Error):
            # A process that is only waiting for its turn on a busy machine is "running".
            if silent and self._process.status() == psutil.STATUS_SLEEPING:
                self._idle += TICK
            if self._process.memory_info().rss > self._limits.memory_bytes:
                raise too_much_memory(self._limits)
        if self.spent() > self._allowed:
            raise Stopped(self._overrun)
        self.look_at_files()

    def run(self, function: Callable[..., Any], arguments: Any, keywords: Any) -> Any:
        """Run a function of the course here, on the worker's arguments and within its limits."""

        def trace(frame: Any, event: str, argument: Any) -> Any:
            self.look()
            return trace

        other_trace = sys.gettrace()
        with np.errstate(all="ignore"), contextlib.ExitStack() as undo:
            self._limit_own_memory(undo)
            sys.settrace(trace)
            try:
                return function(*arguments, **keywords)
            finally:
                sys.settrace(other_trace)

    def _limit_own_memory(self, undo: contextlib.ExitStack) -> None:
        if sys.platform != "linux":
            return
        import resource

        if self._address_space is None:
            self._address_space = psutil.Process().memory_info().vms + self._limits.memory_bytes
        soft, hard = resource.getrlimit(resource.RLIMIT_AS)
        if soft == resource.RLIM_INFINITY or soft > self._address_space:
            resource.setrlimit(resource.RLIMIT_AS, (self._address_space, hard))
            undo.callback(resource.setrlimit, resource.RLIMIT_AS, (soft, hard))

    def _read_cpu(self) -> None:
        with contextlib.suppress(psutil.Error):
            times = self._process.cpu_times()
            self._cpu = times.user + times.system

    def look_at_files(self) -> None:
        limits, total = self._limits, 0
        with contextlib.suppress(FileNotFoundError):  # removed since it was listed
            for count, entry in enumerate(self._scratch.iterdir(), start=1):
                total += entry.lstat().st_size
                if count > limits.files or total > limits.file_bytes:
                    size = f"{limits.file_bytes / MB:g} MB"
                    raise Stopped(f"it wrote more than {limits.files} files, or more than {size}")
