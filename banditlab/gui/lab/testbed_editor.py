"""The editor for a testbed, with a preview of one run's arms."""

from PySide6.QtWidgets import QListView, QWidget

from banditlab.bandits.testbed import Testbed
from banditlab.experiment.edits import first_run_arms
from banditlab.gui.document import Document
from banditlab.gui.lab.arm_list import ArmList
from banditlab.gui.lab.live_edits import LiveEdits
from banditlab.gui.lab.settings_form import SettingsForm
from banditlab.gui.widgets import basics

MOST_PREVIEWED = 100


class TestbedEditor(QWidget):
    def __init__(self, document: Document, live: LiveEdits) -> None:
        super().__init__()
        self._document = document
        self.form = SettingsForm(document, Testbed)
        self.list = ArmList("The arms of run 1")
        self.list.setSelectionMode(QListView.SelectionMode.NoSelection)
        self._caption = basics.label(style="muted", wrap=True)
        preview = basics.Card(basics.column(self._caption, self.list, margin=6))
        self.setLayout(
            basics.column(basics.Card(basics.column(self.form, margin=8)), preview, gap=6)
        )

    def refresh(self) -> None:
        experiment = self._document.experiment
        self.form.refresh()
        arms, names = first_run_arms(experiment, MOST_PREVIEWED), experiment.bandit.arm_names()
        self.list.display(arms, names[: len(arms)])
        which = "Run 1" if len(arms) == len(names) else f"Run 1's first {len(arms)}"
        self._caption.setText(f"Redrawn for every run. {which}:")
