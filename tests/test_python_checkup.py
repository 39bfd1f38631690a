"""Check my agent names each mistake, and blames no correct agent."""

import pytest

from banditlab.agents.python.agent import EXAMPLE, PythonAgent
from banditlab.analysis.checkup import check
from banditlab.analysis.checkup_integers import truncation
from tests.helpers import TESTBED, coins, experiment
from tests.python_agents import allowed, source

TOP = "import math, numpy as np\ndef top(v, rng):\n"
TOP += "    best = [a for a, x in enumerate(v) if x == max(v)]\n"
TOP += "    return best[int(rng.random() * len(best))]"
START = "self.n, self.q = [0] * arms, [0.0] * arms"
MEAN = "self.n[arm] += 1; self.q[arm] += (reward - self.q[arm]) / self.n[arm]"
BOUNDS = "[q + 2 * (math.log(t) / n) ** 0.5 if n else 1e9 for q, n in zip(self.q, self.n)]"
UCB = f"return top({BOUNDS}, self.rng)"
GREEDY = "return top(self.q, self.rng)"
LINUCB = """\
import numpy as np
class LinUcb:
    def __init__(self, arms):
        self.a, self.b = [np.eye(6) for _ in range(arms)], np.zeros((arms, 6))
    def choose(self, t, context):
        x = [np.linalg.solve(a, context) for a in self.a]
        return np.argmax([b @ v + (context @ v) ** 0.5 for b, v in zip(self.b, x)])
    def learn(self, arm, reward, context):
        self.a[arm] += np.outer(context, context)
        self.b[arm] += reward * context
"""


def made(choose, learn=MEAN, init=START, top=""):
    return source(choose, learn, init, f"{TOP}\n{top}")


def exploring(epsilon, otherwise=GREEDY):
    return made(
        f"if self.rng.random() < {epsilon}: return self.rng.integers(self.arms)\n{otherwise}"
    )


def mistakes(code):
    findings = check(PythonAgent(**allowed(code)))
    assert all(finding.words for finding in findings)
    return [finding for finding in findings if not finding.passed]


CORRECT = {
    "example": EXAMPLE,
    "ucb": made(UCB),
    "thompson for 0 and 1": made(
        "return top([self.rng.beta(*c) for c in self.counts], self.rng)",
        "assert reward in (0, 1); self.counts[arm][1 - int(reward)] += 1",
        "self.counts = [[1, 1] for _ in range(arms)]",
    ),
    "1/t": exploring("1 / t"),
    "30/t": exploring("30 / t"),
    "cube root": exploring("t ** (-1 / 3)"),
    "slow to commit": made(f"if t <= 600: return (t - 1) // 200\n{GREEDY}"),
    "linucb": LINUCB,
    "by context": made("[0, 0][context]\n" + UCB).replace("self, t", "self, t, context"),
}


@pytest.mark.parametrize("name", CORRECT)
def test_a_correct_agent_passes(name):
    assert mistakes(CORRECT[name]) == []


@pytest.mark.parametrize(
    ("code", "title"),
    [
        (made(f"return top({BOUNDS}[:-1], self.rng)"), "Never tries an arm"),
        (made(UCB, "self.n[arm] += 1"), "Ignores rewards"),
        (LINUCB.replace("reward * context", "context"), "Ignores rewards"),
        (made(f"return np.argmax({BOUNDS})"), "Always breaks ties one way"),
        (exploring("30 / t", "return np.argmax(self.q)"), "Always breaks ties one way"),
        (made(UCB, init="self.n, self.q = N, Q", top="N, Q = [0] * 3, [0] * 3"), "Keeps state"),
        (made(UCB, init="self.n, self.q = [0] * arms, np.full(arms, 5)"), "Stores fractions"),
        (exploring(0.1, "return top([-q for q in self.q], self.rng)"), "Has linear regret"),
        (made(f"if 0 in self.n: return self.n.index(0)\n{GREEDY}"), "Has linear regret"),
    ],
    ids=range(9),
)
def test_a_mistake_is_named_and_no_other(code, title):
    (found,) = mistakes(code)
    assert found.title.startswith(title)


def test_an_error_is_told_with_its_line():
    (found,) = mistakes(source("return 1 // (t - 50) * 0"))
    assert found.line == 7
    assert "at step 50: ZeroDivisionError" in found.words


@pytest.mark.parametrize("epsilon", [0.02, 0.3])
def test_steady_exploring_is_named_but_not_blamed(epsilon):
    findings = check(PythonAgent(**allowed(exploring(epsilon))))
    assert all(finding.passed for finding in findings)
    assert [finding.title for finding in findings if finding.note] == ["Has linear regret"]


BETA = CORRECT["thompson for 0 and 1"]
WINS = BETA.replace("assert reward in (0, 1); ", "").replace("int(reward)", "(reward == 1)")


@pytest.mark.parametrize(
    ("code", "bandit", "title", "blames_rewards"),
    [
        (WINS, TESTBED, "No better than random", True),
        (BETA, TESTBED, "Stops with an error", True),
        (WINS, coins(0.3, 0.6), "Beats random", False),
        (EXAMPLE, coins(0.5, 0.5), "Too close", False),
    ],
    ids=range(4),
)
def test_it_is_tried_on_the_lab_s_bandit(code, bandit, title, blames_rewards):
    lab = experiment(bandit, "ucb", steps=300)
    *others, found = check(PythonAgent(**allowed(code)), lab=lab)
    assert all(finding.passed for finding in others)
    assert found.title.startswith(title)
    assert ("0 or 1" in found.words) == blames_rewards == (not found.passed)


@pytest.mark.parametrize(
    "array",
    [
        *("np.full(2, q0)", "np.full(2, 5.0)", "np.full(2, q0, float)", "np.array([-1] * 2)"),
        *("np.full(2, q0, dtype=float)", "np.zeros(2)", "np.zeros(2, dtype=int)", "[0] * 2"),
        *("np.array([0 for _ in 'ab'])", "np.full(2, q0).astype(float)", "np.repeat(q0, 2)"),
    ],
)
@pytest.mark.parametrize("update", ["reward / 2", "reward", "0.1 * reward", "1", "reward > 0"])
@pytest.mark.parametrize("reward", [1.0, 0.3])
def test_a_lost_fraction_is_found_just_where_numpy_loses_it(array, update, reward):
    code = f"""import numpy as np
class Agent:
    def __init__(self, q0=5): self.q = {array}
    def choose(self, t): return 0
    def learn(self, arm, reward): self.q[arm] += {update}
"""
    exec(code, names := {})
    agent = names["Agent"]()
    exact = float(agent.q[0]) + eval(update)
    agent.learn(0, reward)
    found = truncation(PythonAgent(source=code), binary=reward == 1)
    assert bool(found) == (agent.q[0] != exact)


def test_unfair_ties_do_not_hide_why_it_fails_in_the_lab():
    code = exploring(0.1, "return np.argmax(self.q)").replace("(reward -", "((reward == 1) -")
    findings = check(PythonAgent(**allowed(code)), lab=experiment(TESTBED, "ucb", steps=300))
    ties, lab = (finding for finding in findings if not finding.passed)
    assert "ties" in ties.title
    assert "reward == 1" in lab.words
