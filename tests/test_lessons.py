"""What each lesson's notes claim is what its run gives."""

import json

import numpy as np
import pytest
from pytest import approx  # noqa: PT013
from scipy import stats

import banditlab
from banditlab.analysis import narration
from banditlab.analysis.advice import next_pulls
from banditlab.analysis.inference import rate, simulate_inference
from banditlab.analysis.inspection import Inspector
from banditlab.cli import main
from banditlab.core.intervals import standard_error
from banditlab.engine.plan import Plan
from banditlab.experiment.knobs import turned
from banditlab.files.lessons import lesson_path, lesson_paths
from banditlab.plots.lab import dashboard
from banditlab.plots.study import is_logarithmic, study_chart
from tests.helpers import steps_of

CLAIMS = {}


def claims(check):
    CLAIMS[check.__name__.replace("_", "-")] = check
    return check


@pytest.mark.parametrize("name", lesson_paths())
def test_the_notes_are_true(name):
    lesson = banditlab.load(lesson_path(name))
    assert all(
        heading in lesson.notes
        for heading in ("The question:", "What to notice:", "What to try:", "Source:")
    )
    assert tuple(dashboard(lesson)[: len(lesson.plots)]) == lesson.plots
    CLAIMS[name](lesson)


def test_the_command_lists_and_prints_them(capsys):
    assert main(["lessons"]) == 0
    assert capsys.readouterr().out.split() == list(CLAIMS)
    assert main(["lessons", "ucb"]) == 0
    assert banditlab.experiment_from(json.loads(capsys.readouterr().out)) == banditlab.load(
        lesson_path("ucb")
    )
    assert main(["lessons", "ubc"]) == 2


def agents(lesson, **settings):
    for setting, value in settings.items():
        lesson = turned(lesson, setting, value)
    return banditlab.run(lesson).agents


def mean(agent, metric="regret"):
    return agent.scores(metric).mean()


def at(agent, metric, step):
    curve = agent.curve(metric)
    return curve.mean[curve.steps.searchsorted(step)]


def late(agent, metric):
    curve = agent.curve(metric)
    return curve.mean[curve.steps > 0.9 * curve.steps[-1]].mean()


def sweeps(lesson):
    """For each agent, {value: mean score}."""
    study = banditlab.run(lesson).study
    lines = [{} for _ in lesson.agents]
    for place, point in study.grid.points.items():
        for agent, score in zip(point.agents, study.at(place).mean, strict=True):
            lines[agent][point.values[0]] = score
    return lines


@claims
def three_problems(lesson):
    plain, contextual = agents(lesson)
    assert mean(plain, "optimal") == approx(0.5, abs=0.02)
    assert plain.mean_pulls[1] > plain.mean_pulls[0]
    assert mean(contextual, "optimal") > 0.9
    plain, contextual = agents(
        lesson, **{"bandit.contexts[1].means[0]": 1, "bandit.contexts[1].means[1]": 0.5}
    )
    assert mean(plain) <= mean(contextual)


@claims
def greedy_gets_stuck(lesson):
    greedy, explorer = agents(lesson)
    heaps = np.abs(greedy.scores("regret")[:, None] - [0, 100, 200]) < 5
    assert heaps.any(axis=1).all()
    assert 0.2 < heaps.mean(axis=0).min() < heaps[:, 0].mean() < 0.5
    assert mean(explorer) < mean(greedy) / 2


@claims
def testbed(lesson):
    greedy, patient, bold = agents(lesson)
    assert mean(greedy, "reward") + mean(greedy) / 1000 == approx(1.54, abs=0.04)
    assert late(greedy, "reward") == approx(1, abs=0.07)
    assert late(greedy, "optimal") == approx(1 / 3, abs=0.04)
    assert mean(bold) < 0.8 * mean(patient)
    _, patient, bold = agents(lesson, steps=20_000)
    assert late(bold, "optimal") < 0.91
    assert late(patient, "reward") > late(bold, "reward")


testbed.__test__ = False  # its name only happens to begin with "test"


@claims
def sixteen_pulls(lesson):
    inspector, plan = Inspector(), Plan(lesson)
    end = inspector.look(plan, lesson.spotlight)
    log = end.replay.log(1, 16)
    assert "".join("AB"[arm] for arm in log["arm"]) == "ABABABABAAABAAAB"
    assert log["reward"].tolist() == [0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 1, 0, 1, 0, 1, 0]
    estimates = [narration.number(q) for q in log["new_q"][log["arm"] == 0]]
    assert " ".join(estimates) == "0.00 0.50 0.33 0.50 0.40 0.50 0.57 0.63 0.56 0.60"
    assert end.tally.pulls.tolist() == [[10, 6]]
    assert [end.entry["new_q"], end.entry["regret"], end.tally.regret.sum()] == approx(
        [1 / 6, 2.6, 2.6]
    )
    eleventh = inspector.look(plan, lesson.spotlight.but(step=11))
    assert eleventh.sentences()[1].endswith("Q ← 0.50 + 1/7 × (1 − 0.50) = 0.57")


@claims
def moving_target(lesson):
    averages, constant = agents(lesson)
    assert mean(constant) / mean(averages) == approx(0.5, abs=0.07)
    averages, constant = agents(lesson, **{"bandit.drift.sd": 0, "bandit.spread": 1})
    assert mean(averages) < mean(constant)


@claims
def optimism(lesson):
    optimist, realist = agents(lesson)
    assert at(optimist, "optimal", 100) < at(realist, "optimal", 100)
    assert late(optimist, "optimal") > late(realist, "optimal")
    assert optimist.curve("optimal").mean[:20].argmax() + 1 == 11


@claims
def ucb(lesson):
    def drop(agent):
        return at(agent, "reward", 11) - at(agent, "reward", 12)

    bold, epsilon = agents(lesson)
    assert mean(bold) < mean(epsilon)
    assert bold.curve("reward").mean[:20].argmax() + 1 == 11
    assert drop(agents(lesson, **{"agents[0].c": 1})[0]) < drop(bold)
    choices = [steps_of(lesson.but(steps=12), run)["arm"] for run in range(100)]
    assert np.mean([arms[10] != arms[11] for arms in choices]) > 0.5


@claims
def thompson(lesson):
    sampler, bound, epsilon = map(mean, agents(lesson))
    assert sampler < epsilon
    assert sampler / bound == approx(0.25, abs=0.03)
    assert "around the draws" not in lesson.notes
    inspector, plan = Inspector(), Plan(lesson)
    first, last = (inspector.look(plan, lesson.spotlight.but(step=t)).decision for t in (1, 200))
    before, after = (stats.beta(d.posteriors.a, d.posteriors.b).std() for d in (first, last))
    assert (after < before).all()
    assert after.argmin() == last.n.argmax()


def assert_decays_slowly_enough(lesson):
    """Theorem 3 of Auer, Cesa-Bianchi and Fischer (2002) needs their c, our c·gap², above 5."""
    best, second, _ = (arm.p for arm in lesson.bandit.arms)
    assert lesson.agents[3].c > 5 / (best - second) ** 2 == approx(125)


@claims
def linear_or_logarithmic(lesson):
    greedy, epsilon, first, decaying, bound, sampler = agents(lesson)
    assert at(epsilon, "regret", 1000) < 0.5 * at(bound, "regret", 1000)
    assert at(epsilon, "regret", 20_000) > at(bound, "regret", 20_000)
    assert all(mean(agent) / at(agent, "regret", 10_000) > 9 for agent in (greedy, epsilon))
    assert all(
        mean(agent) / at(agent, "regret", 10_000) < 2 for agent in (decaying, bound, sampler)
    )
    assert mean(first) == approx(at(first, "regret", 10_000), rel=0.01)
    assert_decays_slowly_enough(lesson)
    decades = np.diff([at(decaying, "regret", 10**power) for power in (3, 4, 5)])
    assert decades == approx(150 * (0.2 + 0.3) * np.log(10), rel=0.03)  # c × Σ gap × ln 10 each
    lucky, timid = agents(lesson.but(agents=[lesson.agents[3].but(c=c) for c in (5, 0.3)]))
    assert mean(lucky) < mean(decaying) < mean(timid)
    assert timid.scores("regret").max() > 0.2 * 50_000


@claims
def earning_while_learning(lesson):
    fixed, adaptive = agents(lesson)
    assert mean(adaptive) < mean(fixed) / 2
    assert mean(adaptive, "best_arm_found") >= mean(fixed, "best_arm_found")
    assert adaptive.mean_pulls[0] < fixed.mean_pulls[0] / 3


@claims
def film_artwork(lesson):
    assert "table of scores is from Chandrashekar" in lesson.notes
    assert np.mean([c.means for c in lesson.bandit.contexts], axis=0) == approx([6.45, 6.40])
    personal, blind = agents(lesson)
    assert personal.outcome.pulls[1].argmax(axis=1).tolist() == [1, 0]
    assert mean(blind, "optimal") == approx(0.5, abs=0.01)
    assert mean(personal) < mean(blind) / 5
    assert mean(agents(lesson, **{"bandit.contexts[1].weight": 9})[1]) < mean(blind) / 2


@claims
def news(lesson):
    *linear, blind = agents(lesson)
    assert mean(blind, "reward") == approx(0.5, abs=0.01)
    for agent in linear:
        assert late(agent, "reward") > 0.7
        learnt, true = agent.outcome.weights.reshape(2, -1)
        assert np.corrcoef(learnt, true)[0, 1] > 0.6
        assert learnt.std() < true.std()
    assert mean(agents(lesson.but(runs=100), **{"bandit.features": 20})[0]) > mean(linear[0])


@claims
def gradient(lesson):
    high, low = (
        np.array([late(a, "optimal") for a in agents(lesson, **{"bandit.mean": m})]) for m in (4, 0)
    )
    assert (high[:2] > high[2:] + 0.25).all()
    assert low[:2] == approx(high[:2], abs=1e-3)
    assert low[2:] == approx(low[:2], abs=0.1)


@claims
def parameter_study(lesson):
    lines = sweeps(lesson)
    assert sum(map(len, lines)) == 26
    peaks = [max(line.values()) for line in lines]
    assert max(peaks) == peaks[2] > peaks[0] == min(peaks)
    assert [max(line, key=line.get) for line in lines] in ([1 / 16, 1 / 4, c, 1] for c in (0.5, 1))
    assert all(line[min(line)] < max(line.values()) > line[max(line)] for line in lines)


@claims
def drifting_parameter_study(lesson):
    *others, constant = (max(line.values()) for line in sweeps(lesson))
    assert constant > max(others)


@claims
def how_long_to_explore(lesson):
    (line,) = sweeps(lesson)
    exact = {
        m: m * 0.1 + (2000 - 2 * m) * 0.1 * stats.norm.cdf(-0.1 * (m / 2) ** 0.5)
        for m in range(1, 1000)
    }
    assert (min(exact, key=exact.get), exact[246]) == (246, approx(44.76, abs=0.005))
    assert all(regret == approx(exact[m], abs=3) for m, regret in line.items())
    results = banditlab.run(lesson)
    simulated, formula = study_chart(results.study).series  # the last is drawn on top
    assert formula.dashed
    assert formula.ink != simulated.ink
    assert formula.y == approx([exact[m] for m in line])
    regrets = results.agents[0].scores("regret")
    assert np.median(regrets) == approx(246 * 0.1)
    assert np.abs(regrets - regrets.mean()).min() > 15


@claims
def ucb_or_commit(lesson):
    *trials, bound = sweeps(lesson)
    assert bound[1] < min(trial[1] for trial in trials)
    assert len({np.argmin([trial[gap] for trial in trials]) for gap in bound}) == 3
    assert bound[0.02] < max(bound.values()) > bound[1]


@claims
def regret_by_horizon(lesson):
    lines = sweeps(lesson)
    growth = [line[100_000] / line[10_000] for line in lines]
    assert lines[1][100_000] == approx(lines[2][100_000], rel=0.02)
    assert min(growth[:3]) > 9
    assert max(growth[3:]) < 2
    assert not is_logarithmic(banditlab.run(lesson.but(runs=1)).study)  # so linear looks straight
    assert_decays_slowly_enough(lesson)


@claims
def price_of_batching(lesson):
    sampler, bound, uniform = sweeps(lesson)
    assert sampler[100] < 1.25 * sampler[1]
    assert bound[100] / bound[1] > sampler[100] / sampler[1]
    assert [sampler[2000], bound[2000]] == approx([uniform[2000]] * 2, rel=0.01)


@claims
def fooling_the_t_test(lesson):
    adaptive, uniform = (simulate_inference(lesson, agent) for agent in (0, 1))
    ordinary, batched = (rate(z[:, 1], inside=True) for z in adaptive.z.values())
    assert ordinary.share + ordinary.margin < 0.95 == approx(batched.share, abs=batched.margin)
    assert adaptive.z["Ordinary OLS"][:, 1].std() > 1.05
    assert (adaptive.error.mean(axis=0) < -4 * standard_error(adaptive.error.T)).all()
    assert [rate(z[:, 1], inside=True).share for z in uniform.z.values()] == approx(
        [0.95] * 2, abs=0.01
    )


@claims
def round_17(lesson):
    greedy, bound, sampler = next_pulls(lesson.data, lesson, None, 10_000)
    assert (greedy.decision.arm, bound.decision.arm) == (0, 0)
    assert bound.decision.scores == approx([1.665, 1.541], abs=5e-4)
    assert [row.tolist() for row in sampler.decision.posteriors] == [[7, 2], [5, 6]]
    assert (sampler.batch == 0).mean() == approx(0.94, abs=0.01)
    assert next_pulls(lesson.data, turned(lesson, "agents[1].c", 3), None, 1)[1].decision.arm == 1
