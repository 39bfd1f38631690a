"""The menus, as one table of commands."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu

from banditlab.gui import theme
from banditlab.gui.lab.paste_dialog import paste_means
from banditlab.gui.widgets import basics
from banditlab.gui.widgets.entry import commit_typing

if TYPE_CHECKING:
    from banditlab.gui.window import MainWindow


class Command(NamedTuple):
    text: str
    keys: str  # shortcuts, separated by "; "
    act: Callable[[], object]
    enabled: Callable[[], object] = lambda: True
    checked: Callable[[], bool] | None = None


SEPARATOR = None


def _table(window: "MainWindow") -> dict[str, list[Command | QMenu | None]]:
    files, document, playback, lab = window.files, window.document, window.playback, window.lab
    exporter = window.exporter

    def toggle_hindsight() -> None:
        document.edit(document.experiment.but(hindsight=not document.experiment.hindsight))

    def has_results() -> bool:
        return bool(playback.results.agents)

    return {
        "&File": [
            Command("&New", "Ctrl+N", files.new),
            Command("&Open…", "Ctrl+O", files.open),
            _recent_menu(window),
            SEPARATOR,
            Command("&Save", "Ctrl+S", files.save),
            Command("Save &As…", "Ctrl+Shift+S", files.save_as),
            SEPARATOR,
            Command(
                "&Export Figure…",
                "Ctrl+E",
                lambda: exporter.figure(lab.dashboard.shown()),
                has_results,
            ),
            Command("Export &Curves as CSV…", "", partial(exporter.table, "curves"), has_results),
            Command(
                "Export &Final Scores as CSV…", "", partial(exporter.table, "runs"), has_results
            ),
            Command(
                "Export One Run's S&teps as CSV…", "", partial(exporter.table, "steps"), has_results
            ),
            SEPARATOR,
            Command("&Quit", "Ctrl+Q", window.close),
        ],
        "&Edit": [
            Command("&Undo", "Ctrl+Z", document.undo, lambda: document.past),
            Command("&Redo", "Ctrl+Shift+Z; Ctrl+Y", document.redo, lambda: document.future),
            SEPARATOR,
            Command(
                "&Copy Plots",
                "Ctrl+Shift+C",
                lambda: exporter.copy(lab.dashboard.shown()),
                has_results,
            ),
            Command("Copy as P&ython", "", exporter.copy_script),
            Command("&Paste Means…", "Ctrl+Shift+V", partial(paste_means, window, document)),
            Command("&Title…", "", window.edit_title),
        ],
        "&Run": [
            Command("&Run or Pause", "Ctrl+R", playback.run_or_pause),
            Command("&Step", "Ctrl+T", playback.step, lambda: not playback.results.finished),
            Command("R&eset", "Ctrl+Shift+R", playback.reset),
            SEPARATOR,
            Command(
                "Compute &Hindsight Regret",
                "",
                toggle_hindsight,
                checked=lambda: document.experiment.hindsight,
            ),
            SEPARATOR,
            Command("&Faster", "Ctrl+]", partial(lab.transport.nudge_speed, 10)),
            Command("S&lower", "Ctrl+[", partial(lab.transport.nudge_speed, -10)),
        ],
        "&View": [
            *(
                Command(
                    text,
                    "",
                    partial(window.set_theme, name),
                    checked=partial(window.has_theme, name),
                )
                for name, text in theme.CHOICES.items()
            ),
            SEPARATOR,
            Command(
                "&All Four Plots",
                "Esc",
                partial(lab.dashboard.enlarge, None),
                lambda: lab.dashboard.enlarged,
            ),
        ],
        "&Help": [Command("&About BanditLab", "", window.about)],
    }


def _recent_menu(window: "MainWindow") -> QMenu:
    menu = QMenu("Open &Recent", window)

    def fill() -> None:
        menu.clear()
        for path in window.files.recent():
            basics.add_action(
                menu, basics.menu_text(path.name), partial(window.files.open_path, path), str(path)
            )
        if menu.isEmpty():
            menu.addAction("No recent files").setEnabled(False)

    menu.aboutToShow.connect(fill)
    return menu


class Menus:
    def __init__(self, window: "MainWindow") -> None:
        self.actions: dict[str, QAction] = {}
        self._commands: list[tuple[QAction, Command]] = []
        for title, entries in _table(window).items():
            menu = window.menuBar().addMenu(title)
            for entry in entries:
                if entry is SEPARATOR:
                    menu.addSeparator()
                elif isinstance(entry, QMenu):
                    menu.addMenu(entry)
                else:
                    self._add(menu, entry)

    def _add(self, menu: QMenu, command: Command) -> None:
        action = basics.add_action(menu, command.text, partial(self._perform, command))
        action.setShortcuts(QKeySequence.listFromString(command.keys))
        action.setCheckable(command.checked is not None)
        self.actions[command.text.replace("&", "").rstrip("…")] = action
        self._commands.append((action, command))

    def _perform(self, command: Command) -> None:
        commit_typing()
        command.act()
        self.refresh()

    def refresh(self) -> None:
        for action, command in self._commands:
            action.setEnabled(bool(command.enabled()))
            if command.checked:
                action.setChecked(command.checked())
