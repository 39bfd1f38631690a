"""The steps, runs and seed, in one line."""

from typing import Any

from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QSizePolicy

from banditlab.experiment.document import Experiment
from banditlab.gui.document import Document
from banditlab.gui.widgets.form import Form


class SizeForm(Form):
    def __init__(self, document: Document) -> None:
        super().__init__(Experiment.parameters(), self._resize, across=True)
        self._document = document
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Preferred)
        document.changed.connect(self._follow)
        self._follow()

    def _resize(self, values: dict[str, Any], gesture: object) -> None:
        self._document.edit(self._document.experiment.but(**values), gesture)

    def _follow(self) -> None:
        experiment = self._document.experiment
        self.display(dict(experiment))
        for key, field in self.fields.items():
            widest = f"{min(max(getattr(experiment, key), 10**3), 10**9):,}"
            field.setFixedWidth(self.fontMetrics().horizontalAdvance(widest) + 28)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.FontChange and self.isVisible():
            self._follow()
