"""The form for a bandit's own parameters."""

from typing import Any

from banditlab.bandits.base import Bandit
from banditlab.experiment.edits import with_settings
from banditlab.gui.document import Document
from banditlab.gui.widgets.form import Form


class SettingsForm(Form):
    def __init__(self, document: Document, kind: type[Bandit]) -> None:
        size_first = sorted(kind.parameters().items(), key=lambda item: item[1].type is not int)
        super().__init__(dict(size_first), self._set)
        self._document = document

    def refresh(self) -> None:
        bandit = self._document.experiment.bandit
        self.display(dict(bandit), bandit.unused())

    def _set(self, values: dict[str, Any], gesture: object) -> None:
        experiment = self._document.experiment
        self._document.edit(
            experiment.but(bandit=with_settings(experiment.bandit, values)), gesture
        )
