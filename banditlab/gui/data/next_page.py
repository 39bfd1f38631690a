"""The page that asks each agent which arm to pull next."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
from PySide6.QtWidgets import QTableView

from banditlab.analysis.narration import called
from banditlab.core.progress import Progress
from banditlab.core.spec import Parameter
from banditlab.experiment.document import Experiment
from banditlab.exports.data_tables import assignments_sheet
from banditlab.gui.data.page import DataPage, Subject
from banditlab.gui.why.knowledge import Knowledge
from banditlab.gui.widgets import basics
from banditlab.gui.widgets.form import Form
from banditlab.gui.widgets.table import Table
from banditlab.plots.report import Cell, Report

if TYPE_CHECKING:
    from banditlab.analysis.advice import Answer

COUNT = Parameter(
    "Next batch of", "How many pulls to assign before any more rewards arrive.", type=int
)
MOST_ASSIGNED = 10**6


class NextPage(DataPage):
    title = "Which arm next?"

    def __init__(self) -> None:
        super().__init__()
        self.count: int | None = None
        self.form = Form({"count": COUNT}, self._set_count, across=True)
        self.form.setMaximumWidth(220)
        self.table, self.knowledge = Table("Each agent's answer"), Knowledge()
        self.table.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.table.selectionModel().currentRowChanged.connect(self._explain)
        self.export = basics.button(
            "Write the selected agent's assignments as CSV", None, text="Export the assignments…"
        )
        top = basics.column(
            basics.row(self.form, self.form.error, basics.STRETCH, self.export),
            self.table,
            margin=6,
        )
        parts = (basics.Card(top), 190), (self.knowledge, 420)
        self.setLayout(basics.column(basics.splitter("Answers and reasons", *parts, across=False)))
        self._answers: list[Answer | str] = []

    def _set_count(self, values: dict[str, Any], _: object) -> None:
        if not 1 <= values["count"] <= MOST_ASSIGNED:
            raise ValueError(f"A batch has from 1 to {MOST_ASSIGNED:,} pulls.")
        self.count = values["count"]
        self.asked.emit()

    def job(self, subject: Subject) -> Callable[[Progress], Any]:
        log = subject.log
        count = (
            self.count
            or (min(MOST_ASSIGNED, round(len(log.arm) / len(log.batches))) if log.batches else 10)
            or 1
        )
        self.form.display({"count": count})

        def work(progress: Progress) -> tuple[Experiment, list["Answer | str"]]:
            from banditlab.analysis.advice import next_pulls

            return subject.experiment, next_pulls(
                log, subject.experiment, subject.context, count, progress
            )

        return work

    def display(self, found: tuple[Experiment, list["Answer | str"]]) -> None:
        self._experiment, self._answers = experiment, answers = found
        self._arms = list(Subject(experiment, None).log.arms)
        rows: list[list[Cell]] = []
        for name, answer in zip(experiment.agent_names(), answers, strict=True):
            if isinstance(answer, str):
                rows.append([name, "–", answer])
                continue
            counts = np.bincount(answer.batch)
            shares = [
                f"{counts[arm]:,} to {called(self._arms[arm])}" for arm in np.flatnonzero(counts)
            ]
            rows.append([name, self._arms[answer.decision.arm], ",  ".join(shares)])
        row = min(max(0, self.table.currentIndex().row()), len(rows) - 1)
        self.report(
            self.table,
            "Each Agent's Answer",
            Report(["Agent", "Next arm", "Next batch"], rows),
            experiment.agent_colours(),
        )
        self.table.selectRow(row)
        self._explain()

    def _explain(self) -> None:
        row = self.table.currentIndex().row()
        answer = self._answers[row] if 0 <= row < len(self._answers) else ""
        self.knowledge.setVisible(not isinstance(answer, str))
        self.export.setEnabled(not isinstance(answer, str))
        self.sheets.pop("Assignments", None)
        if not isinstance(answer, str):
            name = self._experiment.agent_names()[row]
            opening, ink = f"Round {answer.decision.step:,}:", self._experiment.agent_colours()[row]
            self.knowledge.display(
                answer.decision,
                self._arms,
                answer.formula,
                ink,
                opening,
                "",
                f"{name},",
                truth=False,
            )
            self.export.setText(basics.menu_text(f"Export the assignments of {name[:40]}…"))
            self.sheets["Assignments"] = partial(assignments_sheet, answer.batch, self._arms)
