"""The Why view's layout and controls."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import QSignalBlocker, QTimer
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QTabWidget, QWidget

from banditlab.analysis.inspection import Inspector, Moment, within
from banditlab.analysis.narration import called, number
from banditlab.core.kernel import FloatArray
from banditlab.core.spec import Parameter
from banditlab.engine.results import Results
from banditlab.experiment.views import Fork
from banditlab.exports.tables import Sheet, steps_sheet
from banditlab.gui import theme
from banditlab.gui.document import Document
from banditlab.gui.notes import Notes
from banditlab.gui.playback import Playback
from banditlab.gui.plotting.panel import ChartPanel
from banditlab.gui.view import View
from banditlab.gui.why.knowledge import Knowledge
from banditlab.gui.why.steps_table import StepsTable
from banditlab.gui.widgets import basics
from banditlab.gui.widgets.form import Form
from banditlab.plots import decisions
from banditlab.plots.arms import entry_names
from banditlab.plots.chart import Line

RUN = Parameter("Run", "Which of the runs to step through.", type=int)
STEP = Parameter("Step", "The decision to explain.", type=int)
MILLISECONDS_A_STEP = 500


class WhyView(View):
    def __init__(self, document: Document, playback: Playback) -> None:
        super().__init__(document)
        self._playback, self._inspector = playback, Inspector()
        self.spot = document.experiment.spotlight
        self.moment: Moment | None = None
        self.agent = basics.chooser(
            "Agent", {}, lambda _: self.go(agent=self.agent.currentIndex() + 1, fork=None)
        )
        self.agent.setMinimumContentsLength(18)
        self.run_form = Form({"run": RUN}, self._typed, across=True)
        self.ranked = {
            word: basics.button(
                f"Step through this agent's {word.lower()} run",
                partial(self._go_to_rank, share),
                text=word,
            )
            for word, share in (("Best", 0), ("Median", 0.5), ("Worst", 1))
        }
        self.toolbar.setLayout(
            basics.row(self.agent, self.run_form, *self.ranked.values(), basics.STRETCH, gap=8)
        )
        self.timeline = basics.slider("Timeline", 1, 1)
        self.timeline.valueChanged.connect(lambda step: self.go(step=step))
        self.step_form = Form({"step": STEP}, self._typed, across=True)
        for form in self.run_form, self.step_form:
            form.setMaximumWidth(140)
        self.back = basics.button("One step back (Ctrl+Shift+T)", partial(self.nudge, -1), "back")
        self.forward = basics.button("One step forward (Ctrl+T)", partial(self.nudge, 1), "step")
        self.play = basics.button("Play or pause the steps (Ctrl+R)", self.run, "run")
        self._player = QTimer(self, interval=MILLISECONDS_A_STEP)
        self._player.timeout.connect(self._play_on)
        self.knowledge = Knowledge()
        self.force = basics.button(
            "Force the selected arm at this step",
            self._fork,
            "fork",
            "Fork: pull the selected arm instead",
        )
        self.unfork = basics.button(
            "Go back to the run as it was", lambda: self.go(fork=None), "close", "Remove the fork"
        )
        for widget in self.force, self.unfork:
            self.knowledge.extras.addWidget(widget)
        self.knowledge.extras.addStretch()
        self.knowledge.table.selectionModel().selectionChanged.connect(self._offer_fork)
        self.steps = StepsTable()
        self.steps.picked.connect(lambda step: self.go(step=step))
        self.by_round, self.by_arm, self.weights = (ChartPanel.titled() for _ in range(3))
        self.by_round.view.clicked.connect(lambda x, _: self.go(step=max(1, min(round(x), 10**9))))
        self.notes = Notes(document)
        timeline = basics.row(
            self.play,
            self.back,
            self.timeline,
            self.forward,
            self.step_form,
            self.step_form.error,
            self.run_form.error,
            gap=6,
        )
        timeline.setStretch(1, 1)
        below = basics.splitter(
            "Table and plots",
            (basics.Card(basics.column(self.steps, margin=4)), 635),
            (self._plots(), 715),
        )
        above = basics.splitter("Notes", (self.knowledge, 1050), (self.notes, 300))
        self._body = basics.splitter("Decision and run", (above, 370), (below, 280), across=False)
        self.stop_line = basics.label(style="error", wrap=True)
        self.stop_line.hide()
        layout = basics.column(timeline, self.stop_line, self._body, basics.STRETCH, gap=6)
        layout.setStretch(2, 1)
        self.setLayout(layout)
        for shown in self._body, self.stop_line:
            self.work.failed.connect(shown.hide)
        self.work.changed.connect(lambda: self._body.setEnabled(not self.work.busy))
        playback.updated.connect(self._offer_ranks)
        self._offer_fork()

    def _plots(self) -> QWidget:
        self.pages = basics.named(QTabWidget(documentMode=True), "Plots of the run")
        both = basics.row(self.by_round, self.by_arm, gap=6)
        both.setStretch(0, 5)
        both.setStretch(1, 9)
        self.pages.addTab(basics.holder(both), "Regret, both ways")
        self.pages.addTab(self.weights, "What Q is made of")
        return self.pages

    def go(self, **changes: Any) -> None:
        self.spot = self.spot.but(**changes)
        self.refresh()

    def nudge(self, steps: int) -> None:
        self.go(step=max(1, self.spot.step + steps))

    def refresh(self) -> None:
        plan = self._playback.results.plan
        self.spot = spot = within(self.spot, plan.experiment)
        basics.set_items(self.agent, plan.agent_names, spot.agent - 1)
        if not (self.moment and self.moment.stop and self.moment.plan is plan):
            self._show_place(plan.experiment.steps)
        self._offer_ranks()
        self.work.start(partial(self._inspector.look, plan, spot), self._show)
        if self.work.busy and not (self.moment and self.moment.plan is plan):
            self._body.hide()  # what it shows belongs to other settings

    def _show_place(self, last: int) -> None:
        with QSignalBlocker(self.timeline):
            self.timeline.setMaximum(last)
            self.timeline.setValue(self.spot.step)
        for form in self.run_form, self.step_form:
            form.display(dict(self.spot))

    def _typed(self, values: dict[str, Any], _: object) -> None:
        self.go(**values, **({"fork": None} if "run" in values else {}))

    def _scores(self) -> FloatArray | None:
        found = (
            a.scores("regret")
            for a in self._playback.results.to_build_on().agents
            if a.index == self.spot.agent - 1
        )
        return next(found, None)

    def _offer_ranks(self) -> None:
        for button in self.ranked.values():
            button.setEnabled(self._scores() is not None)

    def _go_to_rank(self, share: float) -> None:
        if (regrets := self._scores()) is not None:
            ranked = regrets.argsort(kind="stable")
            self.go(run=int(ranked[int(share * (len(ranked) - 1))]) + 1, fork=None)

    def _offer_fork(self) -> None:
        self.force.setEnabled(self.knowledge.table.selectionModel().hasSelection())

    def _fork(self) -> None:
        for index in self.knowledge.table.selectionModel().selectedRows():
            self.go(fork=Fork(step=self.spot.step, arm=index.row() + 1))

    def _show(self, moment: Moment) -> None:
        self.moment, spot, plan, agent = moment, moment.spot, moment.plan, moment.replay.agent
        experiment, entry = plan.experiment, moment.entry
        names, ink = experiment.bandit.arm_names(), experiment.agent_colours()[spot.agent - 1]
        working = moment.working
        self.spot = spot  # which may have been held back
        self._show_place(moment.last)
        stop = moment.stop and f"This run ends after step {moment.last:,}. {moment.stop}"
        basics.say(self.stop_line, stop or "")
        self._body.show()
        self.knowledge.display(
            moment.decision,
            names,
            agent.formula(plan.problem),
            ink,
            *moment.sentences(),
            f"{plan.agent_names[spot.agent - 1]}, run {spot.run:,},",
            aside=working.aside,
        )
        self._offer_fork()
        self.unfork.setVisible(spot.fork is not None)
        entries = entry_names(experiment.bandit)
        by_context = [
            entries[first : first + len(names)] for first in range(0, len(entries), len(names))
        ]
        self.steps.show_log(moment.replay.log, moment.last, spot.step, by_context, working)
        curves = [Line(*moment.futures[0], ink, "Regret")]
        if spot.fork:
            ends = [number(future[1][-1]) for future in moment.futures]
            forked = (
                f"With {called(names[spot.fork.arm - 1])} at"
                f" step {spot.fork.step:,}: ends at {ends[1]}"
            )
            curves = [
                Line(*moment.futures[0], "faint", f"As it was: ends at {ends[0]}"),
                Line(*moment.futures[1], ink, forked),
            ]
        self.by_round.view.display(decisions.regret_by_round(curves, spot.step, entry["regret"]))
        self.by_arm.view.display(decisions.regret_by_arm(moment.tally, entries, ink))
        self.weights.view.display(
            decisions.weights_in_q(working, names[entry["arm"]], int(entry["n"]), ink)
        )

    def adopt(self, results: Results) -> None:
        self.spot, self.moment = results.experiment.spotlight, None
        self._set_playing(False)

    def saved_state(self) -> dict[str, Any]:
        return {"spotlight": self.spot}

    def sheets(self) -> dict[str, Callable[[], Sheet | None]]:
        if self.moment is None or self.work.busy:
            return {}
        plan, replay = self.moment.plan, self.moment.replay
        runs = [(plan.agent_names[self.spot.agent - 1], replay, self.moment.last)]
        return {"This Run's Steps": lambda: steps_sheet(runs)}

    def run(self) -> None:
        """Play or pause this run's steps, from the start if they are at the end."""
        self._set_playing(not self._player.isActive())
        if self._player.isActive():
            self.go(step=self.spot.step % self.timeline.maximum() + 1)

    def _set_playing(self, playing: bool) -> None:
        if playing:
            self._player.start()
        else:
            self._player.stop()
        self.play.setIcon(theme.icon("pause" if playing else "run"))

    def _play_on(self) -> None:
        if self.spot.step >= self.timeline.maximum():
            self._set_playing(False)
        elif not self.work.busy:
            self.nudge(1)

    def escape(self) -> None:
        self._set_playing(False)
        super().escape()

    def hideEvent(self, event: QHideEvent) -> None:
        self._set_playing(False)

    def hint(self) -> str:
        regrets, run = self._scores(), self.spot.run - 1
        if regrets is None or run >= len(regrets):
            return "Drag the timeline. Run the Lab to find the best and worst runs."
        better = int((regrets < regrets[run]).sum())
        return (
            f"This run's regret is {number(regrets[run])}. Of {len(regrets):,} runs,"
            f" {better:,} did better. Click the regret curve to go to any step."
        )
