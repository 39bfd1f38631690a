"""Runs a job that may take a while, with progress and a way to cancel."""

import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from typing import TypeVar

from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtWidgets import QProgressDialog, QWidget

from banditlab.core.progress import Progress
from banditlab.engine.python.giving_up import giving_up_when
from banditlab.gui.widgets import basics

Result = TypeVar("Result")
QUICK_SECONDS = 0.06
DIALOG_AFTER_MS = 300


class Cancelled(Exception):
    """The user gave up waiting."""


def while_busy(parent: QWidget, text: str, job: Callable[[Progress], Result]) -> Result:
    """The job's result. It runs on a thread, and its progress callback raises once cancelled."""
    cancelled, share = threading.Event(), [0.0]

    def progress(done: float) -> None:
        share[0] = done
        if cancelled.is_set():
            raise Cancelled

    with ThreadPoolExecutor(1, thread_name_prefix="banditlab-busy") as pool:
        future = pool.submit(giving_up_when(cancelled.is_set)(job), progress)
        if wait([future], QUICK_SECONDS).done:
            return future.result()
        dialog = QProgressDialog(parent, maximum=0, autoReset=False)
        dialog.setWindowTitle("BanditLab")
        dialog.reset()  # stops the timer with which it would show itself
        dialog.setLabel(basics.label(text))
        dialog.setWindowModality(Qt.WindowModality.WindowModal)
        dialog.canceled.connect(cancelled.set)
        loop, timer = QEventLoop(), QTimer(dialog, interval=15)

        def check() -> None:
            if future.done():
                loop.quit()
            elif share[0] and dialog.isVisible():
                dialog.setMaximum(1000)
                dialog.setValue(min(999, int(1000 * share[0])))

        timer.timeout.connect(check)
        timer.start()
        # Input waits until the dialog is up, so that nothing is edited under the job.
        QTimer.singleShot(DIALOG_AFTER_MS, loop, loop.quit)
        loop.exec(QEventLoop.ProcessEventsFlag.ExcludeUserInputEvents)
        if not future.done():
            dialog.show()
        while not future.done():
            loop.exec(
                QEventLoop.ProcessEventsFlag.ExcludeUserInputEvents
                if cancelled.is_set()
                else QEventLoop.ProcessEventsFlag.AllEvents
            )
        timer.stop()
        basics.discard(dialog)
        return future.result()
