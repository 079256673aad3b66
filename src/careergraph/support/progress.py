"""Progress on standard error. Quick work stays silent."""

import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from weakref import WeakSet

BAR_AFTER_SECONDS = 0.7
LOG_LINE_EVERY_SECONDS = 5.0
_showing = threading.Lock()
_described: list[Callable[[], str]] = []  # the stage that is being shown, if any
_cancelled: WeakSet[threading.Thread] = WeakSet()


class Cancelled(BaseException):
    """Like Ctrl-C, for work in another thread."""


def cancel(worker: threading.Thread) -> None:
    """Makes the thread stop when it next makes progress."""
    _cancelled.add(worker)


def is_cancelled(worker: threading.Thread) -> bool:
    return worker in _cancelled


def stop_if_cancelled() -> None:
    if is_cancelled(threading.current_thread()):
        raise Cancelled


@contextmanager
def stage(label: str, total: int | None = None) -> Iterator[Callable[[int], None]]:
    """Show a bar in a terminal, and a line now and then elsewhere. Yields a function that adds to the work done."""
    stop_if_cancelled()
    if not _showing.acquire(blocking=False):  # part of a larger stage, which is being shown
        yield lambda amount: stop_if_cancelled()
        return
    done = 0
    finished = threading.Event()

    def advance(amount: int) -> None:
        nonlocal done
        done += amount
        stop_if_cancelled()

    def draw_bar() -> None:
        if finished.wait(BAR_AFTER_SECONDS):
            return
        from rich.console import Console
        from rich.progress import Progress

        with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
            task = bar.add_task(label, total=total)
            while not finished.wait(0.1):
                bar.update(task, completed=done)

    def write_lines() -> None:
        while not finished.wait(LOG_LINE_EVERY_SECONDS):
            announce(described())

    def described() -> str:
        return f"{label}... {min(done / total, 1):.0%}" if total else f"{label}..."

    display = threading.Thread(target=draw_bar if sys.stderr.isatty() else write_lines, daemon=True)
    display.start()
    _described.append(described)
    try:
        yield advance
    finally:
        _described.clear()
        finished.set()
        display.join()
        _showing.release()


def announce(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def current() -> str | None:
    """What is being done now, for a page that asks."""
    return next((described() for described in tuple(_described)), None)
