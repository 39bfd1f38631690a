"""The page that asks what agents and fixed policies would have earned on a log."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from PySide6.QtWidgets import QCheckBox, QPushButton

from banditlab.analysis import verdict
from banditlab.analysis.off_policy import interval_of
from banditlab.analysis.support import UnknownShares
from banditlab.core.progress import Progress
from banditlab.core.spec import Parameter
from banditlab.experiment.document import Experiment
from banditlab.experiment.errors import InputError
from banditlab.experiment.log import Log, as_shares
from banditlab.gui.data.page import DataPage, Focus
from banditlab.gui.widgets import basics
from banditlab.gui.widgets.form import Form
from banditlab.gui.widgets.table import Table
from banditlab.plots.data import policies_report
from banditlab.plots.report import Cell, Report, span

IN_ORDER = "One for each arm, in the order of the table. They are scaled to add up to 1."
SHARES = Parameter("Try these shares", IN_ORDER, blank="such as 1 1 2", type=tuple)
DESIGN = Parameter(
    "The design's shares",
    f"If each pull was drawn at random with fixed shares, declare them. {IN_ORDER}",
    blank="not declared",
    type=tuple,
)
ON_REPLAY = (
    "Each agent learns from the rows in which it would have pulled the logged arm,"
    " as if its run were that short."
)


class Part(NamedTuple):
    report: Report
    remark: str


def _replay_report(log: Log, like: Experiment, in_batches: bool, progress: Progress) -> Report:
    from banditlab.analysis.advice import replay_agents

    rows: list[list[Cell]] = []
    replays = replay_agents(log, like, progress, in_batches)
    for name, found in zip(like.agent_names(), replays, strict=True):
        if isinstance(found, str):
            rows.append([name, found, "", ""])
        else:
            interval = span(*interval_of(*found, log.binary))
            rows.append([name, found.reward, interval, round(found.matched)])
    return Report(["Agent", "Mean reward", "95% interval", "Rows matched"], rows)


def _attempt(report: Callable[[], Report], remark: str) -> Part:
    try:
        return Part(report(), remark)
    except InputError as error:
        way_on = " If the shares were fixed in advance, declare them above."
        way_on *= isinstance(error, UnknownShares)
        return Part(Report([], []), f"Not possible on this log. {error}{way_on}")


class PoliciesPage(DataPage):
    title = "Agents on this log"
    uses_agents = True

    def __init__(self) -> None:
        super().__init__()
        self.replays, self.policies = Table("Replayed agents"), Table("Fixed policies")
        self.remarks = [basics.label(style="muted", wrap=True) for _ in range(2)]
        self._shares: tuple[float, ...] = ()
        self.form = Form({"shares": SHARES}, self._try)
        self.design = Form({"shares": DESIGN}, self._declare)
        self.equal = basics.named(QPushButton("They were equal"), "Declare equal shares")
        self.equal.clicked.connect(
            lambda: self._declare({"shares": (1,) * len(self._log.arms)}, None)
        )
        self.fixed = basics.named(QPushButton("They were fixed, as pulled"), "Declare fixed shares")
        self.fixed.clicked.connect(
            lambda: self._declare({"shares": self._log.shares_as_pulled()}, None)
        )
        self._declaring = basics.Card(
            basics.row(self.design, self.equal, self.fixed, margin=8, gap=8)
        )
        fixed = basics.column(
            basics.label("Fixed policies", "heading"),
            self.remarks[1],
            self.form,
            self.policies,
            margin=8,
        )
        self.in_batches = basics.named(QCheckBox(), "Learn in the log's batches")
        self.in_batches.setChecked(True)
        self.in_batches.clicked.connect(self.asked)
        top = basics.row(basics.label("Replay", "heading"), basics.STRETCH, self.in_batches)
        replay = basics.column(top, self.remarks[0], self.replays, margin=8)
        parts = (basics.Card(fixed), 380), (basics.Card(replay), 230)
        both = basics.splitter("Fixed policies and replay", *parts, across=False)
        layout = basics.column(self._declaring, both, gap=6)
        layout.setStretch(1, 1)
        self.setLayout(layout)

    def _checked(self, values: dict[str, Any], zero: bool) -> tuple[float, ...]:
        shares, arms = values["shares"] or (), len(self._log.arms)
        allowed = all(share > 0 or (zero and share == 0) for share in shares)
        if shares and not (len(shares) == arms and allowed and 0 < sum(shares) < math.inf):
            raise ValueError(f"Give {arms} shares {'of 0 or more' if zero else 'above 0'}.")
        return tuple(shares)

    def _try(self, values: dict[str, Any], _: object) -> None:
        self._shares = self._checked(values, zero=True)
        self.asked.emit()

    def _declare(self, values: dict[str, Any], _: object) -> None:
        self.log_changed.emit(self._log.but(shares=as_shares(self._checked(values, zero=False))))

    def job(self, focus: Focus) -> Callable[[Progress], Any]:
        self._log = whole = focus.log
        self._shares = self._shares if len(self._shares) == len(whole.arms) else ()
        self.form.display({"shares": self._shares})
        self.design.display({"shares": tuple(float(f"{share:.4g}") for share in whole.shares)})
        self._declaring.setVisible(not whole.propensity)
        shares = np.array(as_shares(self._shares)) if self._shares else None
        assumed = " The log is taken as uniformly random." * (
            not (whole.propensity or whole.shares)
        )
        feedback = focus.experiment.feedback
        timing = f" Rewards arrive {feedback.in_words()}, as set in the Lab." * feedback.holds_back
        self.in_batches.setText(f"Learn in {len(whole.batches):,} batches, as the log did")
        self.in_batches.setVisible(len(whole.batches) > 1 and not feedback.holds_back)
        in_batches = self.in_batches.isChecked()

        def work(progress: Progress) -> tuple[list[int], Part, Part]:
            log, like = focus.summary().log, focus.experiment
            return (
                like.agent_colours(),
                _attempt(
                    lambda: _replay_report(log, like, in_batches, progress), ON_REPLAY + timing
                ),
                _attempt(lambda: policies_report(log, shares), verdict.ON_POLICIES + assumed),
            )

        return work

    def display(self, found: tuple[list[int], Part, Part]) -> None:
        colours, replays, policies = found
        self.report(self.replays, "Replay", replays.report, colours)
        self.report(self.policies, "Fixed Policies", policies.report)
        self.remarks[0].setText(replays.remark)
        self.remarks[1].setText(policies.remark)
        self.form.setVisible(bool(policies.report.rows))
