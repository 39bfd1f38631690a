"""Check my agent: small cases with known answers, and the usual mistakes in words.

Their rewards are 0 or 1, so that an agent made for those alone is judged fairly.
"""

import re
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np

from banditlab.agents.python.agent import PythonAgent
from banditlab.analysis.cases import Case, Player, player
from banditlab.analysis.checkup_findings import Finding, in_source, in_the_lab
from banditlab.core.kernel import IntArray
from banditlab.core.progress import Progress, portion, unwatched
from banditlab.experiment.document import Experiment
from banditlab.experiment.errors import AgentStopped

__all__ = ["Finding", "check"]

ARMS, LONG = 3, 1600
MOST_FEATURE_GUESSES = 8
MOST_EXPLORING = 0.5  # of late pulls on worse arms, where random pulls have 2/3
# Each check's title and words when it passes, and its title when it fails.
TITLES = {
    "errors": ("Runs without errors", "It got through every case.", "Stops with an error"),
    "state": ("Starts each run afresh", "A run is the same alone.", "Keeps state between runs"),
    "arms": ("Tries every arm", "It pulled each arm in some run.", "Never tries an arm"),
    "rewards": ("Learns from rewards", "Other rewards gave other pulls.", "Ignores rewards"),
    "ties": ("Breaks ties fairly", "Equal arms fared alike.", "Always breaks ties one way"),
    "regret": ("Its regret slows down", "Its mistakes grew rarer.", "Has linear regret"),
}


class Note(str):
    """Words about something that may well be meant."""


Mistakes = dict[str, str | None]  # for each check that was made, what it found


def check(
    agent: PythonAgent, progress: Progress = unwatched, lab: Experiment | None = None
) -> list[Finding]:
    """With `lab`, an agent that gets through the small cases is also tried on its bandit."""
    small = _on_small_cases(agent, portion(progress, 0, 0.8 if lab else 1))
    findings = in_source(agent, lab) + small
    if lab and all(finding.passed for finding in small[:2]):  # no error, and no state kept
        # Unfair ties cost little, so they must not hide the real cause.
        mistaken = any(not f.passed and f.title != TITLES["ties"][2] for f in findings)
        findings.append(in_the_lab(agent, lab, mistaken, portion(progress, 0.8, 0.2)))
    return findings


def _on_small_cases(agent: PythonAgent, progress: Progress) -> list[Finding]:
    """An agent that names `context` and fails with a number for it is tried with features."""
    findings = _findings(partial(_with_plain_arms, player(agent, portion(progress, 0, 0.9))))
    blamed = {finding.title for finding in findings if not finding.passed}
    confused = blamed & {TITLES[key][2] for key in ("errors", "rewards")}
    if confused and re.search(r"def choose\([^)]*\bcontext\b", agent.source):
        play, failures = player(agent, portion(progress, 0.9, 0.1)), [findings]
        for count in _feature_counts(agent):
            failures.append(found := _findings(partial(_with_features, play, count)))
            if found[0].passed:
                return found
            if "endless loop" in found[0].words:
                break
        if not findings[0].passed and len({each[0].line for each in failures}) > 1:
            words = f"With a number as its context: {findings[0].words}\nWith features:"
            return [findings[0]._replace(words=f"{words} {failures[1][0].words}")]
    return findings


def _findings(examine: Callable[[], Mistakes]) -> list[Finding]:
    try:
        mistakes = {"errors": None} | examine()
    except AgentStopped as stop:
        return [Finding(False, TITLES["errors"][2], str(stop), stop.line)]
    return [_finding(key, words) for key, words in mistakes.items()]


def _finding(key: str, words: str | None) -> Finding:
    if not words:
        return Finding(True, *TITLES[key][:2])
    note = isinstance(words, Note)
    return Finding(note, TITLES[key][2], str(words), note=note)


def _feature_counts(agent: PythonAgent) -> list[int]:
    """It is not told how many there are, so it may count on a number in its code."""
    written = [*agent.values.values(), *map(int, re.findall(r"\b\d\d?\b(?!\.)", agent.source))]
    counts = [int(count) for count in written if count == int(count) and 1 < count <= 100]
    return [*dict.fromkeys([*counts, 4])][:MOST_FEATURE_GUESSES]


def _coins(*chances: float) -> dict[str, Any]:
    return {"kind": "arms", "arms": [{"kind": "bernoulli", "p": p} for p in chances]}


def _with_plain_arms(play: Player) -> Mistakes:
    noisy = _coins(0.5, 0.8, 0.2)
    if state := _kept_state(play, noisy):
        return {"state": state}  # which makes nonsense of the other cases
    only_one_pays = [_coins(*row) for row in np.eye(ARMS).tolist()]
    sure = only_one_pays[1]
    *by_payer, equal, sure_short, sure_long, noisy_short, noisy_long = play(
        *(Case(bandit, 150, range(16)) for bandit in only_one_pays),
        Case(_coins(*[0] * ARMS), 400, range(48)),
        *(Case(sure, steps, range(24)) for steps in (LONG // 4, LONG)),
        *(Case(noisy, steps, range(32)) for steps in (LONG // 8, LONG)),
    )
    if any(_basics(by_payer).values()):  # or it starts slowly. The other cases are no use then.
        return _basics(play(*(Case(bandit, 3 * LONG, range(4)) for bandit in only_one_pays)))
    regret = _stuck(noisy_short, noisy_long) or _still_exploring(sure_short, sure_long)
    return _basics(by_payer) | {"ties": _favouritism(equal), "regret": regret}


def _basics(by_payer: list[IntArray]) -> Mistakes:
    return {"state": None, "arms": _untried(by_payer), "rewards": _unmoved(by_payer)}


def _with_features(play: Player, count: int) -> Mistakes:
    """No one arm is best, so ties and the regret's growth have no known answer."""
    bandit = {"kind": "linear", "count": ARMS, "features": count, "reward": "bernoulli"}
    if state := _kept_state(play, bandit):
        return {"state": state}
    pulls = play(Case(bandit, 150, range(16)))
    found = {"state": None, "arms": _untried(pulls * ARMS)}
    with suppress(AgentStopped):  # it may be made for 0 and 1 alone
        pulls += play(Case(bandit | {"reward": "gaussian"}, 150, range(16)))
        found["rewards"] = _unmoved(pulls)
    return found


def _kept_state(play: Player, bandit: dict[str, Any]) -> str | None:
    (together,) = play(Case(bandit, 100, range(8)))
    alone = play(*(Case(bandit, 100, range(run, run + 1)) for run in (0, 7)))
    if (np.vstack(alone) == together[[0, 7]]).all():
        return None
    return (
        "A run went differently alone than beside others. Look for a list or a counter in the class"
        " or at the top of the file, or a default such as =[]: make it in __init__ instead."
        " Reading the clock has the same effect."
    )


def _untried(by_payer: list[IntArray]) -> str | None:
    for arm in (arm for arm, pulls in enumerate(by_payer) if arm not in pulls):
        return (
            f"Of arms 0 to {ARMS - 1} it never pulled arm {arm}, in any run, even where that was"
            " the best. Check that it explores, and the ends of its ranges."
        )
    return None


def _unmoved(cases: list[IntArray]) -> str | None:
    if any((pulls != cases[0]).any() for pulls in cases):
        return None
    return "It made the same pulls whichever arm paid. Check that choose uses what learn records."


def _favouritism(pulls: IntArray) -> str | None:
    """Among equal arms, a fair agent's runs are spread evenly over them at any late step."""
    late = pulls[:, -pulls.shape[1] // 4 :]
    agreeing = np.max([(late == arm).mean(axis=0) for arm in range(ARMS)], axis=0).mean()
    if agreeing < 0.65:
        return None
    return (
        f"Where every arm paid 0, {agreeing:.0%} of its runs pulled the same arm at a step. max and"
        " argmax take the first of equals: choose among them with rng.choice instead."
    )


def _late_mistakes(pulls: IntArray, informed: bool = False) -> float:
    """The share of the second half's pulls that missed arm 1: if `informed`, once it had paid."""
    half = pulls.shape[1] // 2
    counted = (pulls[:, :half] == 1).any(axis=1) | (not informed)
    return float((pulls[counted, half:] != 1).mean()) if counted.any() else 0.0


def _still_exploring(short: IntArray, long: IntArray) -> str | None:
    early, late = (_late_mistakes(pulls, informed=True) for pulls in (short, long))
    if late <= max(0.8 * early, 0.002):
        return None
    seen = (
        f"Where only one arm ever paid, it still pulled others {late:.1%} of the time after"
        f" {LONG // 2} steps, about as often as early on."
    )
    if late > MOST_EXPLORING:
        return f"{seen} Check that it comes to prefer the arms that pay most."
    return Note(
        f"{seen} It explores at a steady rate, as a constant ε should. For regret that slows"
        " down, let that rate fall with t."
    )


def _stuck(short: IntArray, long: IntArray) -> str | None:
    given_up = (long[:, LONG // 8 :] != 1).all(axis=1).mean()
    if given_up < 0.1 or _late_mistakes(long) < 0.9 * _late_mistakes(short):
        return None
    return (
        f"In {given_up:.0%} of its runs it gave up on the best arm for good, after early bad luck."
        " It must keep going back to arms that look worse, if ever more rarely."
    )
