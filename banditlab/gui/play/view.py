"""The Play view's layout and rules."""

import secrets
from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QGridLayout

from banditlab.analysis.narration import number, reward_text
from banditlab.analysis.playing import Match
from banditlab.engine.results import Results
from banditlab.experiment.game import MAX_GAME_ARMS, Game
from banditlab.exports.tables import Sheet, steps_sheet
from banditlab.gui.document import Document
from banditlab.gui.notes import Notes
from banditlab.gui.play.machine import KEYS, Machine
from banditlab.gui.plotting.panel import ChartPanel
from banditlab.gui.view import View
from banditlab.gui.widgets import basics
from banditlab.gui.widgets.form import Form
from banditlab.gui.widgets.table import Table
from banditlab.plots import game as plots

ACROSS, USUAL_ROUNDS = 10, 30


class PlayView(View):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.match: Match | None = None
        self._dealt: Game | None = None  # a game enters the document with its first pull
        self.new = basics.button(
            "Deal a new game on the Lab's bandit (Ctrl+R)", self.run, "reset", "New game"
        )
        self.rounds = Form(Game.parameters(), self._set_rounds, across=True)
        self.rounds.setMaximumWidth(150)
        self.toolbar.setLayout(
            basics.row(self.new, self.rounds, self.rounds.error, basics.STRETCH, gap=12)
        )
        self.headline, self.situation = (
            basics.label(style="large", wrap=True),
            basics.label(wrap=True),
        )
        for text in self.headline, self.situation:
            text.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.machines: list[Machine] = []
        self._grid = QGridLayout()
        self._grid.setSpacing(6)
        self.race, self.sources, self.scores = (
            ChartPanel.titled(),
            ChartPanel.titled(),
            Table("Scores"),
        )
        self._reveal = basics.holder(
            basics.evenly(
                self.race, self.sources, basics.Card(basics.column(self.scores, margin=4))
            )
        )
        self._reveal.setMinimumHeight(220)
        self._reveal.hide()
        self.notes = Notes(document)
        self._table = basics.column(
            basics.STRETCH,
            self.headline,
            self.situation,
            self._grid,
            self._reveal,
            basics.STRETCH,
            gap=12,
        )
        self._table.setStretch(4, 1)
        self.setLayout(
            basics.column(
                basics.splitter("Notes", (basics.holder(self._table), 1080), (self.notes, 270))
            )
        )
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    @property
    def game(self) -> Game | None:
        return self.document.experiment.game or self._dealt

    def adopt(self, results: Results) -> None:
        self._dealt, self.match = None, None

    def run(self, **more: Any) -> None:
        """Deal a new game."""
        bandit, seed = self.document.experiment.bandit, secrets.randbits(48)
        rounds = min(self.game.rounds if self.game else USUAL_ROUNDS, bandit.most_steps())
        settings = {"bandit": bandit, "seed": seed, "rounds": rounds, **more}
        self._dealt = Game.model_validate(settings) if bandit.arm_count() <= MAX_GAME_ARMS else None
        self.document.amend(game=None)

    def _set_rounds(self, values: dict[str, Any], _: object) -> None:
        if self.game and len(self.game.pulls) <= values["rounds"] and not self.game.over:
            self._dealt = self.game.but(**values)
            self.document.amend(game=self._dealt if self._dealt.pulls else None)
        else:
            self.run(**values)

    def refresh(self) -> None:
        experiment = self.document.experiment
        if experiment.game is None and not (
            self._dealt and self._dealt.bandit == experiment.bandit
        ):
            if experiment.bandit.arm_count() <= MAX_GAME_ARMS:
                return self.run()
            self._dealt = None
        game = self.game
        self.notes.allow(experiment.opens_in == "play" or bool(game and game.over))
        if game is None or not self.match or self.match.game.seed != game.seed:
            self._lay_out(0)
            self.match = None
        if game is None:
            self.situation.setText("")
            return self.headline.setText(
                f"A game has at most {MAX_GAME_ARMS} arms. Choose fewer in the Lab."
            )
        self.rounds.display(dict(game))
        return self.work.start(lambda _: Match(game, experiment), self._show)

    def pull(self, seat: int) -> None:
        game = self.game
        if self.match and game and not game.over and seat < len(self.machines):
            self.document.amend(game=game.but(pulls=[*game.pulls, self.match.seating[seat] + 1]))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.text() and event.text() in KEYS:
            self.pull(KEYS.index(event.text()))
        else:
            super().keyPressEvent(event)

    def _lay_out(self, count: int) -> None:
        if count == len(self.machines):
            return
        self._reveal.hide()
        for machine in self.machines:
            self._grid.removeWidget(machine)
            basics.discard(machine)
        self.machines = [Machine(seat) for seat in range(count)]
        across = -(-count // -(-max(1, count) // ACROSS))
        for column in range(ACROSS + 2):
            self._grid.setColumnStretch(
                column, 0 if column > across + 1 else 1 if column in (0, across + 1) else 50
            )
        for seat, machine in enumerate(self.machines):
            machine.pressed.connect(partial(self.pull, seat))
            self._grid.addWidget(machine, seat // across, 1 + seat % across)
        self.setFocus()

    def _show(self, match: Match) -> None:
        game, log, fresh = (
            match.game,
            match.log,
            self.match and len(match.log) > len(self.match.log),
        )
        self.match = match
        self._lay_out(len(match.seating))
        for machine, arm in zip(self.machines, match.seating, strict=True):
            machine.display(match.rewards(arm), *match.revealed(arm))
            machine.setEnabled(not game.over)
            if fresh and log["arm"][-1] == arm:
                machine.animate(log["reward"][-1])
        self.headline.setText(match.headline())
        self.situation.setText(match.situation())
        self._reveal.setVisible(game.over)
        if not game.over:
            return
        self.race.view.display(plots.race(match))
        self.sources.view.display(plots.sources(match))
        rows = [
            [name, reward_text(each["reward"].sum()), number(each["regret"][-1])]
            for name, each in zip(match.plan.agent_names, match.logs, strict=True)
        ]
        self.scores.display(
            ["Player", "Earned", "Regret"], len(rows), rows.__getitem__, plots.inks(match)
        )

    def sheets(self) -> dict[str, Callable[[], Sheet | None]]:
        if not (self.match and self.match.game.over):
            return {}
        named = zip(self.match.plan.agent_names, self.match.replays, strict=True)
        runs = [(name, replay, self.match.game.rounds) for name, replay in named]
        return {"Every Player's Pulls": lambda: steps_sheet(runs)}

    def hint(self) -> str:
        if self.match and self.match.game.over:
            return "The agents had your luck: an arm's n-th pull pays everyone the same."
        return "Click a machine, or press its number. Earn as much as you can."
