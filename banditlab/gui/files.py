"""New, Open, Save and recent files, and guarding unsaved work."""

import re
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QObject, QSettings, Signal
from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

from banditlab.core.progress import Progress
from banditlab.engine.results import Results
from banditlab.experiment.document import Experiment
from banditlab.experiment.edits import starting_example
from banditlab.experiment.errors import InputError
from banditlab.files.documents import Opened, open_document, save
from banditlab.files.pictures import is_picture
from banditlab.files.sheets.source import SUFFIXES
from banditlab.gui.document import Document
from banditlab.gui.playback import Playback
from banditlab.gui.views import Views
from banditlab.gui.widgets import basics
from banditlab.gui.widgets.busy import Cancelled, while_busy

MOST_RECENT = 10
WORTH_KEEPING_SECONDS = 30  # quicker results can simply be run again
Answer = QMessageBox.StandardButton


class Files(QObject):
    changed = Signal()
    said = Signal(str)  # news of no consequence

    def __init__(
        self,
        window: QWidget,
        document: Document,
        playback: Playback,
        views: Views,
        settings: QSettings,
    ) -> None:
        super().__init__(window)
        self.path: Path | None = None
        self._window, self._document, self._playback = window, document, playback
        self._views, self._settings = views, settings
        self._saved: Experiment | None = document.experiment
        self._saved_seconds = 0.0

    @property
    def name(self) -> str:
        return self.path.name if self.path else self._document.experiment.title or "Untitled"

    @property
    def unsaved(self) -> bool:
        costly = self._playback.seconds - self._saved_seconds > WORTH_KEEPING_SECONDS
        return costly or self._document.experiment != self._saved

    def recent(self) -> list[Path]:
        stored = self._settings.value("recent", [], list)
        return [Path(path) for path in stored] if isinstance(stored, list) else []

    def new(self) -> None:
        self.open_lesson(starting_example())

    def open_lesson(self, lesson: Experiment) -> None:
        """As an untitled copy, so that saving asks where."""
        if self.may_discard():
            self.adopt(Opened(Results.empty(lesson), outdated=False), None)

    def open(self) -> None:
        kinds = (
            "Experiments, figures and tables (*.json *.png"
            f" *.svg *{' *'.join(SUFFIXES)});;All files (*)"
        )
        name, _ = QFileDialog.getOpenFileName(self._window, "Open", str(self._folder()), kinds)
        if name:
            self.open_path(Path(name))

    def open_path(self, path: Path) -> None:
        """Nothing changes unless the whole file can be read."""
        if path.suffix.lower() in SUFFIXES:
            self._views.go("data")
            self._views.data.bring_in(path)
            return
        try:
            opened = while_busy(
                self._window, f"Opening {path.name}…", lambda p: open_document(path, p)
            )
        except InputError as error:
            basics.message_box(self._window, "The file was not opened.", str(error)).open()
        except Cancelled:
            pass
        else:
            saved_before = self._saved
            if not self.may_discard():
                return
            if self._saved is saved_before:
                self.adopt(opened, path)
            else:  # the user has just saved, perhaps over this very file
                self.open_path(path)

    def adopt(self, opened: Opened, path: Path | None) -> None:
        self._playback.adopt(opened.results)
        self._views.adopt(opened.results)
        self._document.start_over(opened.results.experiment)
        self._views.go(opened.results.experiment.opens_in)
        self._mark_saved(opened.results, path)
        outdated = "This file's settings were edited after it was run, so its results are left out."
        if opened.outdated:
            self._views.banner.say(outdated)

    def save(self) -> bool:
        return self.save_to(self.path) if self.path else self.save_as()

    def save_as(self) -> bool:
        path = self.ask_where("Save As", "json", "Experiments")
        return path is not None and self.save_to(path)

    def ask_where(self, title: str, suffix: str, words: str, detail: str = "") -> Path | None:
        """A path to write to, which ends in the suffix."""
        stem = f"{(self.path.stem if self.path else self.name)[:60]} {detail}"
        stem = re.sub(r'[\\/:*?"<>|\x00-\x1f]', " ", stem).strip(" .") or "Untitled"
        offered = str(self._folder() / f"{stem}.{suffix}")
        name, _ = QFileDialog.getSaveFileName(self._window, title, offered, f"{words} (*.{suffix})")
        if not name or name.lower().endswith(f".{suffix}"):
            return Path(name) if name else None
        # With the dialog's own default suffix, typing "runs2" selects "runs.csv" on the way.
        path = Path(f"{name}.{suffix}")
        if path.exists():
            box = basics.message_box(self._window, f"{path.name} already exists.", "Replace it?")
            box.setStandardButtons(Answer.Yes | Answer.No)
            return path if box.exec() == Answer.Yes else None
        return path

    def save_to(self, path: Path) -> bool:
        results = self._playback.results
        as_seen = self._views.as_seen()
        saved = self.write(path, lambda progress: save(as_seen, path, progress))
        if saved:
            self._mark_saved(results, path)
        return saved

    def write(self, path: Path, job: Callable[[Progress], object]) -> bool:
        """Run a job that writes a file, and say how it went."""
        try:
            while_busy(self._window, f"Writing {path.name}…", job)
        except InputError as error:
            basics.message_box(self._window, "Nothing was saved.", str(error)).open()
        except Cancelled:
            pass
        else:
            self.said.emit(f"Saved {path.name}")
            return True
        return False

    def restore(self, experiment: Experiment) -> None:
        """Take up work that was never saved."""
        self.adopt(Opened(Results.empty(experiment), outdated=False), None)
        self._saved = None
        self.changed.emit()

    def may_discard(self) -> bool:
        """Offer to save unsaved work. False if the user would rather stay."""
        if not self.unsaved:
            return True
        box = basics.message_box(
            self._window, f"Save the changes to “{self.name}”?", "Otherwise they will be lost."
        )
        box.setStandardButtons(Answer.Save | Answer.Discard | Answer.Cancel)
        box.button(Answer.Save).setText("&Save")
        box.button(Answer.Discard).setText("&Discard")
        box.setDefaultButton(Answer.Save)
        answer = box.exec()
        return self.save() if answer == Answer.Save else answer == Answer.Discard

    def _folder(self) -> Path:
        return next((path.parent for path in self.recent() if path.parent.is_dir()), Path.home())

    def _mark_saved(self, results: Results, path: Path | None) -> None:
        self._saved, self._saved_seconds = results.experiment, self._playback.seconds
        # Saving must never overwrite the figure that an experiment came from.
        self.path = path.absolute() if path and not is_picture(path) else None
        if self.path:
            recent = dict.fromkeys([self.path, *self.recent()])
            self._settings.setValue("recent", [str(path) for path in recent][:MOST_RECENT])
        self.changed.emit()
