"""Discounted UCB: every arm's count fades by γ at each reward. The bonus is c·√(ln ΣN / N)."""

from math import sqrt
from typing import Literal

from banditlab.agents import misfits
from banditlab.agents.base import Ranker, fading
from banditlab.agents.choices import UNTRIED
from banditlab.agents.estimates import FADED_ESTIMATE, Fading, fade, update_faded
from banditlab.agents.memory import Me
from banditlab.agents.rule import Meaning, Rule
from banditlab.core import maths
from banditlab.core.problem import Problem, Scale
from banditlab.core.spec import LARGEST, Number, param
from banditlab.core.views import kept


class Fader(Me):
    weight_of_all: float = kept(shown_as="ΣN")
    log_of_all: float = kept()


def score(arm: Fading, me: Fader, c: float) -> float:
    if not arm.weight:
        return UNTRIED
    return arm.q + c * sqrt(me.log_of_all / arm.weight)


def count_all(me: Fader, gamma: float) -> None:
    me.weight_of_all = gamma * me.weight_of_all + 1
    me.log_of_all = maths.log(me.weight_of_all)


class DiscountedUcb(Ranker):
    title = "Discounted UCB"
    idea = "UCB whose memory fades, so that old evidence stops counting."
    citation = "Kocsis and Szepesvári (2006); Garivier and Moulines (2011)"
    regret_rate = "about √(changes·T) up to logarithms, with γ tuned to them"

    kind: Literal["discounted-ucb"] = "discounted-ucb"
    gamma: Number = fading()
    c: Number = param(
        1.0, label="c", help="The weight of the bonus.", ge=0, le=LARGEST, slider=(0, 5)
    )

    def formula(self, problem: Problem) -> str:
        return "Q + c·√(ln ΣN / N), all fading by γ"

    def judge(self, problem: Problem, scale: Scale) -> misfits.Misfit | None:
        return misfits.of_lasting_width("c", self.c, scale)

    def rule(self, problem: Problem) -> Rule:
        return Rule(
            score,
            Meaning.BOUND,
            note=count_all,
            forget=fade,
            learn=update_faded,
            updates=(FADED_ESTIMATE,),
            effort=3,
        )
