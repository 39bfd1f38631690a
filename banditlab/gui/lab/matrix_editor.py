"""Shows a bandit of recorded rewards, which has nothing to set."""

from PySide6.QtWidgets import QListView

from banditlab.gui.document import Document
from banditlab.gui.lab.arm_list import ArmList
from banditlab.gui.lab.live_edits import LiveEdits
from banditlab.gui.widgets import basics


class MatrixEditor(basics.Card):
    def __init__(self, document: Document, live: LiveEdits) -> None:
        super().__init__()
        self._document = document
        self._caption, self.list = basics.label(style="muted", wrap=True), ArmList("Arms")
        self.list.setSelectionMode(QListView.SelectionMode.NoSelection)
        self.setLayout(basics.column(self._caption, self.list, margin=6))

    def refresh(self) -> None:
        bandit = self._document.experiment.bandit
        self._caption.setText(
            f"{bandit.most_steps():,} rounds from your table. Each arm's true mean is its column's:"
        )
        self.list.display(bandit.typical_arms(), bandit.arm_names())
