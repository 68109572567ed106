"""A long run of HiGHS that Ctrl-C can end. Python notices it only outside HiGHS's own code."""

import threading
from concurrent.futures import Future, wait
from typing import Any

import highspy

_GLANCE = 0.1  # seconds; on Windows a wait without an end cannot be interrupted


def run_aside(highs: Any) -> Any:
    """``highs.run()``, off the main thread. After an exception the instance must not be used."""
    if threading.current_thread() is not threading.main_thread():
        return highs.run()
    is_abandoned, status = threading.Event(), Future[Any]()

    def look(event: Any) -> None:
        if is_abandoned.is_set():
            event.interrupt()

    def run() -> None:
        try:
            status.set_result(highs.run())
        except Exception as error:
            status.set_exception(error)
        highspy.Highs.resetGlobalScheduler(False)  # it is this thread's own

    highs.cbSimplexInterrupt.subscribe(look)
    try:
        threading.Thread(target=run).start()
        while not wait([status], _GLANCE).done:
            pass
    finally:
        is_abandoned.set()
    highs.cbSimplexInterrupt.unsubscribe(look)
    return status.result()
