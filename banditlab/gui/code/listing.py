"""The window of "Show the Code"."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QDialog, QDialogButtonBox, QWidget

from banditlab.agents.listing import code_of
from banditlab.agents.python.agent import PythonAgent
from banditlab.core.problem import Problem
from banditlab.experiment.document import Experiment
from banditlab.gui.code.legible import revealed
from banditlab.gui.code.question import roomy
from banditlab.gui.code.reader import CodeReader
from banditlab.gui.code.sources import Tag, index_of
from banditlab.gui.document import Document
from banditlab.gui.widgets import basics


class Listing(QDialog):
    """It stays open beside the cards, and follows its agent's settings."""

    def __init__(
        self,
        window: QWidget,
        document: Document,
        tag: Tag,
        problem: Callable[[Experiment], Problem],
    ) -> None:
        super().__init__(window)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle("The agent’s code")
        self.tag, self._document, self._problem = tag, document, problem
        self._code = ""
        self.heading = basics.label(style="heading", wrap=True)
        self.reader = CodeReader("The code")
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        self.copy = buttons.addButton("Copy &All", QDialogButtonBox.ButtonRole.ActionRole)
        self.copy.clicked.connect(lambda: QApplication.clipboard().setText(self._code))
        buttons.rejected.connect(self.close)
        self.setLayout(basics.column(self.heading, self.reader, buttons, margin=12, gap=8))
        self.resize(roomy(window))
        document.changed.connect(self._refresh)
        document.restarted.connect(self.close)
        self._refresh()

    def _refresh(self) -> None:
        experiment = self._document.experiment
        if (index := index_of(experiment, self.tag)) is None:
            self.close()
            return
        agent = experiment.agents[index]
        self._code = code_of(agent, self._problem(experiment))
        self.heading.setText(experiment.agent_names()[index])
        self.reader.display(revealed(self._code) if isinstance(agent, PythonAgent) else self._code)
