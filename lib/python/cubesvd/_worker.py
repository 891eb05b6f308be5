"""Runs the library's work beside the main thread, which stays free for Ctrl-C and the progress bar.

OpenMP keeps its threads for as long as the thread that started them lives. Each call gets a thread
of its own, so none are left between calls, and the child of a fork can start its own.
"""

import os
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from typing import TypeVar

from . import errors

T = TypeVar("T")

_POLL_SECONDS = 0.1
_SECONDS_BEFORE_BAR = 1.0
_BAR_WIDTH = 30

# The process id of each running call. After a fork, the child still sees the parent's calls here.
# Their locks are never released in the child, so the child must not call the library.
_running: dict[threading.Thread, int] = {}


def _shows_bar() -> bool:
    return "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())


def _draw(text: str) -> None:
    print(f"\r{text:<79}\r", end="", file=sys.stderr, flush=True)


def run(
    work: Callable[[], T],
    cancel: Callable[[], None] = lambda: None,
    progress: Callable[[], tuple[str, float]] | None = None,
) -> T:
    if any(process != os.getpid() for process in list(_running.values())):
        raise errors.Error(
            "this process was forked while another thread was in cubesvd; "
            "fork between calls, or use multiprocessing's 'spawn'"
        )
    future: Future[T] = Future()

    def work_and_report() -> None:
        try:
            future.set_result(work())
        except BaseException as error:
            future.set_exception(error)
        finally:
            del _running[thread]

    thread = threading.Thread(target=work_and_report, name="cubesvd", daemon=True)
    _running[thread] = os.getpid()
    started = time.monotonic()
    has_bar = False
    try:
        thread.start()
        while thread.is_alive():
            thread.join(_POLL_SECONDS)
            if progress and time.monotonic() - started > _SECONDS_BEFORE_BAR and _shows_bar():
                stage, fraction = progress()
                has_bar = True
                filled = "#" * round(fraction * _BAR_WIDTH)
                _draw(f"[{filled.ljust(_BAR_WIDTH)}] {stage}")
    except BaseException:
        cancel()
        raise
    finally:
        if has_bar:
            _draw("")
    return future.result()
