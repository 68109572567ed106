"""A long run of HiGHS that Ctrl-C can end. Python notices it only outside HiGHS's own code."""

import threading
from concurrent.futures import ThreadPoolExecutor, wait
from typing import Any

import highspy

_GLANCE = 0.1  # seconds; on Windows a wait without an end cannot be interrupted


def run_aside(highs: Any) -> Any:
    """``highs.run()`` on another thread. After an exception the instance must not be used again."""
    is_abandoned = threading.Event()

    def look(event: Any) -> None:
        if is_abandoned.is_set():
            event.interrupt()

    def run() -> Any:
        highs.cbSimplexInterrupt.subscribe(look)
        try:
            return highs.run()
        finally:
            highs.cbSimplexInterrupt.unsubscribe(look)
            highspy.Highs.resetGlobalScheduler(False)  # it is this thread's own

    pool = ThreadPoolExecutor(1)
    try:
        future = pool.submit(run)
        while not wait([future], _GLANCE).done:
            pass
        return future.result()
    finally:
        is_abandoned.set()
        pool.shutdown(wait=False)
