"""For rules that fix each arm's share from its chance of being best, until new rewards arrive.

Own row 2 holds the shares, and the one extra says whether they are out of date.
"""

from banditlab.agents.base import Move, Rule
from banditlab.agents.choosing import pick_by_chance
from banditlab.agents.mind import Mind, cells, own
from banditlab.agents.posteriors import MORE, Bayesian, count_wins, update_posterior
from banditlab.core.kernel import Pointer, after, kernel
from banditlab.core.problem import Problem
from banditlab.core.spec import Number, Whole, param

DRAWS, FLOOR = MORE, MORE + 1


@kernel
def refresh_chances(mind: Mind, t: int) -> None:
    """Set the shares of the runs that have learnt something to P(best), by simulation."""
    share, stale, wins = own(mind, 2), own(mind, 3), after(mind.spare, cells(mind))
    draws, counted = int(mind.settings[DRAWS]), False
    for run in range(mind.runs):
        if stale[run]:
            if not counted:
                count_wins(mind, t, draws, wins)
                counted = True
            for i in range(run, cells(mind), mind.runs):
                # One more draw, spread evenly, so that no chance is exactly 0 or 1.
                share[i] = (wins[i] + 1 / mind.arms) / (draws + 1)


@kernel
def clip(mind: Mind, share: Pointer[float], run: int, floor: float) -> None:
    """Raise small shares to the floor and scale the rest down, until none is left below it."""
    scale, raised = 1.0, -1
    while True:
        low, rest = 0, 0.0
        for i in range(run, cells(mind), mind.runs):
            if scale * share[i] <= floor:
                low += 1
            else:
                rest += share[i]
        if low <= raised or rest == 0:
            break
        scale, raised = (1 - low * floor) / rest, low
    for i in range(run, cells(mind), mind.runs):
        share[i] = max(floor, scale * share[i])


@kernel
def pick_by_shares(mind: Mind, t: int) -> None:
    share, stale = own(mind, 2), own(mind, 3)
    for run in range(mind.runs):
        if stale[run]:
            clip(mind, share, run, mind.settings[FLOOR])
            stale[run] = False
    for i in range(cells(mind)):
        mind.score[i] = share[i]
    pick_by_chance(mind, t)


def learn(mind: Mind, t: int) -> None:
    update_posterior(mind, t)
    for run in range(mind.runs):
        own(mind, 3)[run] = True


class Sharer(Bayesian):
    floor: Number = param(
        0.0,
        label="floor",
        help="The smallest share that any arm gets (clipping). 0 turns it off.",
        ge=0,
        le=0.5,
        slider=(0, 0.5),
        rare=True,
    )
    draws: Whole = param(
        200,
        label="draws",
        help="How many posterior draws estimate each arm's chance of being best.",
        ge=10,
        le=10_000,
        rare=True,
    )

    def objection(self, problem: Problem) -> str | None:
        if self.floor * problem.arms > 1 + 1e-9:
            most = f"{1 / problem.arms:.3g}"
            return (
                f"{problem.arms} arms cannot each get {self.floor:g}. A floor up to {most} works."
            )
        return super().objection(problem)

    def share_rule(self, problem: Problem, choose: Move) -> Rule:
        return self.posterior_rule(
            problem,
            learn,
            more=[self.draws, self.floor],
            rows={"_share": 0},
            choose=choose,
            extras=[True],
            spare_rows=2,
            effort=10 * self.draws,
            score="Share",
            by_chance=True,
        )
