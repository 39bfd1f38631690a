"""Frame rate, stalls and what-if delay in the real window, at 1366×768."""

import os
import statistics
import tempfile
import time
from collections.abc import Callable
from itertools import pairwise

import shiboken6
from PySide6.QtCore import QEvent, QEventLoop, QObject, Qt, QTimer
from PySide6.QtWidgets import QApplication

from banditlab.gui.app import create_application
from banditlab.gui.window import MainWindow
from benchmarks.timing import report

SIX = ("epsilon-greedy", "ucb", "thompson", "greedy", "epsilon-first", "decaying-epsilon")


class Frames(QObject):
    count = 0

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        self.count += event.type() == QEvent.Type.Paint
        return False


def spin(until: Callable[[], object]) -> tuple[float, float]:
    """Run the event loop. Gives the seconds taken, and the longest that it was blocked, in ms."""
    beats, loop = [time.perf_counter()], QEventLoop()
    timer = QTimer(interval=2, timerType=Qt.TimerType.PreciseTimer)

    def beat() -> None:
        beats.append(time.perf_counter())
        if until():
            loop.quit()

    timer.timeout.connect(beat)
    timer.start()
    loop.exec()
    timer.stop()
    return beats[-1] - beats[0], 1000 * max(b - a for a, b in pairwise(beats))


def idle(seconds: float) -> float:
    end = time.perf_counter() + seconds
    return spin(lambda: time.perf_counter() > end)[1]


def watch_run(window: MainWindow, what: str) -> None:
    frames = Frames()
    window.lab.dashboard.panels[0].view.viewport().installEventFilter(frames)
    window.playback.run_or_pause()
    seconds, stall = spin(lambda: not window.playback.busy)
    report(f"{what}: frame rate over {seconds:.1f} s", frames.count / seconds, "frames/s")
    report(f"{what}: longest stall", stall, "ms")


def delay(window: MainWindow, what: str, edit: Callable[[int], object]) -> None:
    """From an edit to finished, painted plots."""
    times = []
    for attempt in range(1, 10):
        idle(0.05)
        start = time.perf_counter()
        edit(attempt)
        if window.playback.busy:
            spin(lambda: not window.playback.busy)
        QApplication.processEvents()
        times.append(1000 * (time.perf_counter() - start))
    report(f"{what} (slowest {max(times):.0f} ms)", statistics.median(times), "ms")


def lab(window: MainWindow) -> None:
    document, playback = window.document, window.playback
    playback.run_or_pause()
    seconds, stall = spin(lambda: playback.results.clock)
    report("First launch: wait for the compiler", seconds, "s")
    report("First launch: longest stall while compiling", max(stall, idle(25)), "ms")
    slider = window.lab.agents.cards[0].forms[0].fields["epsilon"].slider
    delay(window, "Dragging ε, three agents", lambda n: slider.setValue(10 + n))
    delay(
        window,
        "New seed, three agents",
        lambda n: document.edit(document.experiment.but(seed=n + 1)),
    )
    playback.reset()
    document.edit(document.experiment.but(agents=[{"kind": kind} for kind in SIX]))
    watch_run(window, "Six agents")
    delay(window, "Dragging ε, six agents", lambda n: slider.setValue(30 + n))
    delay(
        window,
        "New seed, six agents",
        lambda n: document.edit(document.experiment.but(seed=n + 20)),
    )
    playback.reset()
    for panel, plot in zip(
        window.lab.dashboard.panels[2:], ("reward", "estimates-over-time"), strict=True
    ):
        panel.choose(plot)
    document.edit(document.experiment.but(runs=1))
    watch_run(window, "Six agents, one noisy run")
    playback.reset()
    document.edit(document.experiment.but(runs=2000, steps=50_000))
    window.lab.transport.speed.setValue(100)
    watch_run(window, "Six agents, flat out")


def main() -> None:
    with tempfile.TemporaryDirectory() as home:
        os.environ["BANDITLAB_HOME"] = home  # nothing compiled yet
        create_application()
        window = MainWindow()
        window.showNormal()
        window.resize(1366, 768)
        idle(0.05)
        lab(window)
        window.stop_work()
        shiboken6.delete(window)


if __name__ == "__main__":
    main()
