"""A private X desktop, worked by the keyboard."""

import os
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from product import PATIENCE

PROGRAMS = {"Xvfb": "xvfb", "xdotool": "xdotool", "openbox": "openbox"}
RETRY_SECONDS = 2


def wait(what: str, done: Callable[[], object], nudge: Callable[[], object] = lambda: None) -> None:
    """Until `done`. A busy window may ignore keys, so `nudge` must be safe to repeat."""
    deadline, next_nudge = time.monotonic() + PATIENCE, 0.0
    while not done():
        assert time.monotonic() < deadline, f"Gave up waiting for {what}."
        if time.monotonic() >= next_nudge:
            nudge()
            next_nudge = time.monotonic() + RETRY_SECONDS
        time.sleep(0.05)


@contextmanager
def running(process: "subprocess.Popen[Any]") -> Iterator["subprocess.Popen[Any]"]:
    with process:
        try:
            yield process
        finally:
            process.terminate()


class Desktop:
    def __init__(self, display: str) -> None:
        self.display = display
        self.variables = os.environ | {"DISPLAY": display, "LC_ALL": "C.UTF-8"}

    def xdotool(self, *words: str) -> str:
        done = subprocess.run(["xdotool", *words], env=self.variables, capture_output=True)
        return done.stdout.decode(errors="replace").strip()

    def press(self, *keys: str) -> None:
        self.xdotool("key", *keys)

    def reach(self, title: str, *keys: str) -> None:
        """Press the keys, if any, until a window with that in its title has the keyboard."""
        wait(
            f"the window “{title}”",
            lambda: title in self.xdotool("getwindowfocus", "getwindowname"),
            lambda: self.press(*keys) if keys else None,
        )

    def choose_file(self, name: str) -> None:
        """In a file dialog. Only ASCII: xdotool remaps keys for the rest, which races."""
        self.press("alt+n", "ctrl+a")
        self.xdotool("type", name)
        self.press("Return")


@contextmanager
def private_desktop() -> Iterator[Desktop]:
    # Xvfb prints a free display once it is ready. -r: a key held up by load must not repeat.
    command = ["Xvfb", "-displayfd", "1", "-noreset", "-r", "-nolisten", "tcp"]
    command += ["-screen", "0", "1366x768x24"]
    with running(subprocess.Popen(command, stdout=subprocess.PIPE)) as server:
        assert server.stdout
        desktop = Desktop(f":{int(server.stdout.readline())}")
        manager = ["openbox", "--sm-disable", "--startup", "echo ready"]
        with running(
            subprocess.Popen(manager, env=desktop.variables, stdout=subprocess.PIPE)
        ) as wm:
            assert wm.stdout
            assert b"ready\n" in wm.stdout
            yield desktop
