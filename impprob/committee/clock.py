"""The time limit of a question."""

import ctypes
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

_GRACE = 0.3  # seconds in which a look at the clock, or z3's own limit, may end the work first


class UndecidedError(Exception):
    """No exact method gave the answer. Public functions return it as `Unknown`."""


class _Overrun(BaseException):
    """Like Ctrl-C, it passes through handlers of ordinary errors."""


class Clock:
    """The time that is left for one question."""

    def __init__(self, seconds: float) -> None:
        self._seconds, self._end = seconds, time.monotonic() + seconds

    def left(self) -> float:
        """The seconds that are left, if there are any."""
        if (left := self._end - time.monotonic()) <= 0:
            raise self.failure()
        return left

    def failure(self) -> UndecidedError:
        return UndecidedError(f"the time limit of {self._seconds:g} s was reached")

    @contextmanager
    def enforced(self) -> Iterator[None]:
        """Interrupt code that never looks at the clock, on any thread and any system."""
        thread, lock, is_done = ctypes.c_ulong(threading.get_ident()), threading.Lock(), False

        def interrupt() -> None:
            with lock:
                if not is_done:
                    ctypes.pythonapi.PyThreadState_SetAsyncExc(thread, ctypes.py_object(_Overrun))

        timer = threading.Timer(min(self._seconds + _GRACE, threading.TIMEOUT_MAX), interrupt)
        timer.daemon = True
        try:
            try:
                timer.start()
                yield
            finally:
                with lock:
                    is_done = True
                # An interrupt that is on its way arrives in this call. Withdrawing it instead
                # would leave Python 3.11 to hang under a debugger or a profiler.
                timer.cancel()
        except _Overrun:
            raise self.failure() from None
