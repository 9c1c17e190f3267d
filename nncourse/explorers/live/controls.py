"""The kinds of control. Each knows its starting value, its extremes and its widget."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

import ipywidgets


class Control(Protocol):
    @property
    def label(self) -> str: ...

    @property
    def start(self) -> Any: ...

    def extremes(self) -> list[Any]: ...

    def widget(self) -> ipywidgets.ValueWidget: ...


@dataclass(frozen=True)
class _Range:
    label: str
    low: float
    high: float
    start: float

    def __post_init__(self) -> None:
        if not self.low <= self.start <= self.high:
            raise ValueError(f"{self.label} starts at {self.start}, outside its range.")

    def extremes(self) -> list[Any]:
        return [self.low, self.high]


@dataclass(frozen=True)
class Slider(_Range):
    """A real number. The default `step` is the power of ten that gives 50 to 500 positions."""

    step: float | None = None

    def widget(self) -> ipywidgets.FloatSlider:
        step = self.step or 10.0 ** math.floor(math.log10((self.high - self.low) / 50))
        decimals = len(f"{step:.10f}".rstrip("0").partition(".")[2])
        return ipywidgets.FloatSlider(
            self.start, min=self.low, max=self.high, step=step, readout_format=f".{decimals}f"
        )


@dataclass(frozen=True)
class LogSlider(_Range):
    """A positive number that spans orders of magnitude, such as a learning rate."""

    def widget(self) -> ipywidgets.FloatLogSlider:
        low, high = math.log10(self.low), math.log10(self.high)
        # About 200 positions, spaced so that the start is exactly one of them.
        reach = math.log10(self.start) - low or high - low
        step = reach / math.ceil(200 * reach / (high - low))
        return ipywidgets.FloatLogSlider(
            self.start, min=low, max=high, step=step, readout_format=".3g"
        )


@dataclass(frozen=True)
class Integer(_Range):
    """A whole number."""

    step: int = 1

    def widget(self) -> ipywidgets.IntSlider:
        return ipywidgets.IntSlider(self.start, min=self.low, max=self.high, step=self.step)


class Choice:
    """One of a few options: a list, or a dictionary from the words shown to the values."""

    def __init__(
        self, label: str, options: Sequence[Any] | Mapping[str, Any], start: Any = None
    ) -> None:
        self.label = label
        self.options = (
            dict(options) if isinstance(options, Mapping) else {str(o): o for o in options}
        )
        self.start = self.extremes()[0] if start is None else start

    def extremes(self) -> list[Any]:
        return list(self.options.values())

    def widget(self) -> ipywidgets.Dropdown:
        return ipywidgets.Dropdown(options=list(self.options.items()), value=self.start)


@dataclass(frozen=True)
class Toggle:
    """On or off."""

    label: str
    start: bool = False

    def extremes(self) -> list[Any]:
        return [False, True]

    def widget(self) -> ipywidgets.Checkbox:
        return ipywidgets.Checkbox(self.start)
