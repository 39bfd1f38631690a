"""The editor for a linear bandit."""

from PySide6.QtWidgets import QWidget

from banditlab.bandits.linear import LinearBandit
from banditlab.gui.document import Document
from banditlab.gui.lab.live_edits import LiveEdits
from banditlab.gui.lab.settings_form import SettingsForm
from banditlab.gui.widgets import basics


class LinearEditor(QWidget):
    def __init__(self, document: Document, live: LiveEdits) -> None:
        super().__init__()
        self._document = document
        self.form = SettingsForm(document, LinearBandit)
        self._about = basics.label(style="muted", wrap=True)
        card = basics.Card(basics.column(self.form, self._about, margin=8, gap=10))
        self.setLayout(basics.column(card, basics.STRETCH))

    def refresh(self) -> None:
        self.form.refresh()
        clicks = self._document.experiment.problem().binary
        mean = "chance of a click is 1/(1 + exp(−θ·x))" if clicks else "mean is θ·x"
        self._about.setText(
            "Each step brings new features x, such as a reader's interests. Each arm has hidden"
            f" weights θ, redrawn for every run, and its {mean}.\n\n"
            "Only the agents under “For features” can use x."
        )
