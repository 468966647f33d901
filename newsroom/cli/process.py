"""Makes the command's process start sooner and stay smaller. The Python API leaves its host's alone."""

import atexit
import ctypes
import gc
import os
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import ModuleType

M_ARENA_MAX = -8
# Each builds hundreds of classes when any one of its modules is imported: 20 MB and a fifth of a second.
CATALOGUES = frozenset({"langsmith.types", "openai.types", "openai.types.responses", "openai.types.shared"})


def tune_process() -> None:
    # Imports make many objects and little garbage.
    gc.set_threshold(50_000)
    # glibc gives each fetching thread a heap of its own, and none reuses what another has freed.
    if sys.platform == "linux" and (mallopt := getattr(ctypes.CDLL(None), "mallopt", None)):
        mallopt(M_ARENA_MAX, 1)
    sys.meta_path.insert(0, _CatalogueFinder())
    # httpx loads its own command line, with Click and Pygments, unless that import fails.
    sys.modules.setdefault("httpx._main", None)  # type: ignore[arg-type]


@contextmanager
def leaving_safely() -> Iterator[None]:
    """Ends a command that was cut short without tearing Python down, if it has abandoned any work.

    Teardown ends each thread where it stands, and one that stands inside compiled code aborts the process.
    """
    code = 0

    def leave() -> None:
        if not code:
            return
        from newsroom.background import still_working

        if still_working():
            for stream in (sys.stdout, sys.stderr):
                with suppress(OSError, ValueError, AttributeError):
                    stream.flush()
            os._exit(code)

    # Registered first, it runs after the command's own clean-up.
    atexit.register(leave)
    try:
        yield
    except SystemExit as ending:
        code = ending.code if isinstance(ending.code, int) else 0
        raise
    finally:
        # Nothing is worth collecting on the way out.
        gc.freeze()


class _CatalogueFinder:
    def find_spec(self, name: str, path: Sequence[str] | None, target: object = None) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path) if name in CATALOGUES else None
        if spec and isinstance(spec.loader, SourceFileLoader):
            spec.loader = _OnFirstUse(name, spec.loader.path)
        return spec


class _OnFirstUse(SourceFileLoader):
    """Runs a package's `__init__` when a name is wanted from it.

    `importlib.util.LazyLoader` would also run it for the import of any module inside.
    """

    def exec_module(self, module: ModuleType) -> None:
        run, lock, begun = super().exec_module, threading.RLock(), False

        def look_up(name: str) -> object:
            nonlocal begun
            # The import system probes for its own attributes, and for a module before it imports it.
            if not (name.startswith("__") or PathFinder.find_spec(f"{self.name}.{name}", module.__path__)):
                with lock:
                    if not begun:
                        begun = True
                        run(module)
            if name not in vars(module):
                raise AttributeError(f"module {self.name!r} has no attribute {name!r}")
            return vars(module)[name]

        vars(module)["__getattr__"] = look_up
