"""In a worker, the course's package and the drawing libraries are stand-ins that do nothing."""

import dis
import inspect
import sys
from collections.abc import Iterator
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from typing import Any, ClassVar

import numpy as np
import tqdm.std

# Nobody sees a worker's figures, and importing pyplot takes longer than grading ten submissions.
PACKAGES = {"nncourse", "matplotlib", "mpl_toolkits", "pylab", "seaborn", "ipywidgets", "IPython"}
PACKAGES |= {"rich"}  # its progress bars need a thread
TEST_CELL = "<test"  # how the file name of an instructor's cell begins


class Inert:
    """Takes any call, attribute, index, sum, comparison or unpacking, and is false."""

    given: ClassVar[dict[str, Any]] = {}  # the names in the course's package that do work
    judging: ClassVar[bool] = False  # then it may not pass for a number or a truth value

    def __init__(self, path: str) -> None:
        self._path = path

    def __getattr__(self, name: str) -> Any:
        if name == "__all__":
            return ["assess", "check", "hint", "needs", *self.given] if self._is_course() else []
        if name == "__version__":
            return "0"
        if name.startswith("_"):
            raise AttributeError(name)
        if name in self.given and self._is_course():
            return self.given[name]
        return Inert(f"{self._path}.{name}")

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        if self._is_course() and _caller().f_code.co_filename.startswith(TEST_CELL):
            raise self.refusal()  # or a test that calls `check` would pass without checking
        decorating = len(arguments) == 1 and inspect.isfunction(arguments[0])
        if self._path == "rich.progress.track" or (decorating and "ipywidgets" in self._path):
            return arguments[0]
        return self

    def __iter__(self) -> Iterator["Inert"]:
        """As many items as an assignment such as `X, y = ...` asks for; in a loop, none."""
        frame = _caller()
        operation, count = frame.f_code.co_code[frame.f_lasti : frame.f_lasti + 2]
        if dis.opname[operation] == "UNPACK_EX":  # a, *rest, z
            return iter([self] * (count + 8))
        return iter([self] * (count if dis.opname[operation] == "UNPACK_SEQUENCE" else 0))

    def __array__(self, dtype: Any = None, copy: Any = None) -> np.ndarray:
        return self._unless_judging(np.zeros((1, 1), dtype))

    def __float__(self) -> float:
        return self._unless_judging(np.nan)

    def __bool__(self) -> bool:
        return self._is_course() and self._unless_judging(False)

    def __repr__(self) -> str:
        return f"<{self._path}, left out here>"

    def __format__(self, specification: str) -> str:
        return repr(self)

    def refusal(self) -> RuntimeError:
        return RuntimeError(f"{self._path} cannot be used when answers are graded")

    def _unless_judging(self, value: Any) -> Any:
        if self.judging:
            raise self.refusal()
        return value

    def _is_course(self) -> bool:
        return self._path.startswith("nncourse")


def _caller() -> Any:
    """The frame that used the stand-in."""
    frame: Any = inspect.currentframe()
    return frame.f_back.f_back


def _itself(self: Inert, *arguments: Any, **keywords: Any) -> Inert:
    return self


def _always(value: Any) -> Any:
    return lambda *arguments: value


_ARITHMETIC = "add sub mul matmul truediv floordiv mod pow and or xor"
_COMPARISONS = "eq ne lt le gt ge"
_OTHERS = "neg pos abs invert round getitem setitem enter array_ufunc array_function"
_CONSTANTS = {"len": 0, "index": 1, "exit": False, "instancecheck": False, "mro_entries": ()}
for _name in _ARITHMETIC.split():
    setattr(Inert, f"__r{_name}__", _itself)
for _name in f"{_ARITHMETIC} {_COMPARISONS} {_OTHERS}".split():
    setattr(Inert, f"__{_name}__", _itself)
for _name, _value in _CONSTANTS.items():
    setattr(Inert, f"__{_name}__", _always(_value))


class _Importer(MetaPathFinder, Loader):
    def find_spec(self, name: str, path: Any, target: Any = None) -> ModuleSpec | None:
        inert = name.partition(".")[0] in PACKAGES
        return ModuleSpec(name, self, is_package=True) if inert else None

    def create_module(self, spec: ModuleSpec) -> Any:
        return Inert(spec.name)

    def exec_module(self, module: Any) -> None:
        pass


def install() -> None:
    """From now on, an import from `PACKAGES` gives a stand-in."""
    for name in [name for name in sys.modules if name.partition(".")[0] in PACKAGES]:
        del sys.modules[name]
    sys.meta_path.insert(0, _Importer())
    tqdm.notebook = sys.modules["tqdm.notebook"] = tqdm.std  # the same bars, without widgets
