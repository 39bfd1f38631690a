"""The side panel of arms."""

from PySide6.QtWidgets import QWidget

from banditlab.bandits import BANDITS
from banditlab.experiment.edits import as_kind
from banditlab.gui.document import Document
from banditlab.gui.lab.arms_editor import ArmsEditor
from banditlab.gui.lab.changes_editor import ChangesEditor
from banditlab.gui.lab.testbed_editor import TestbedEditor
from banditlab.gui.widgets import basics

Editor = ArmsEditor | TestbedEditor
EDITORS: dict[str, type[Editor]] = {"arms": ArmsEditor, "testbed": TestbedEditor}


class BanditPanel(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        titles = {name: kind.title for name, kind in BANDITS.items()}
        self.kind = basics.chooser("Kind of bandit", titles, self._change_kind)
        self.editor: Editor = EDITORS[document.experiment.bandit.kind](document)
        self.changes = ChangesEditor(document)
        self.time = basics.Fold("Drift and changes", self.changes)
        self._body = basics.column(
            self.editor, basics.Card(basics.column(self.time, margin=6)), gap=6
        )
        self._body.setStretch(0, 1)
        top = basics.row(basics.label("Arms", "heading"), self.kind, gap=12)
        self.setLayout(basics.column(top, basics.scrolling(self._body)))
        self.setMinimumWidth(230)
        self._shown: object = None
        self._moved = False
        document.changed.connect(self.refresh)
        self.refresh()

    def refresh(self) -> None:
        experiment = self._document.experiment
        bandit = experiment.bandit
        if self._shown == (bandit, experiment.seed):
            return
        self._shown = bandit, experiment.seed
        basics.select(self.kind, bandit.kind)
        if not isinstance(self.editor, EDITORS[bandit.kind]):
            old, self.editor = self.editor, EDITORS[bandit.kind](self._document)
            self._body.replaceWidget(old, self.editor)
            basics.discard(old)
        self.editor.refresh()
        self.changes.refresh()
        moves = bandit.drifts() or bool(bandit.changes)
        if moves and not self._moved:  # what shapes the results must not be out of sight
            self.time.toggle.setChecked(True)
        self._moved = moves

    def _change_kind(self, kind: str) -> None:
        self._document.edit(as_kind(self._document.experiment, kind))
