import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import integrate, special, stats

from banditlab.analysis import best_arm
from banditlab.analysis.best_arm import beta_chances, normal_chances, student_chances
from banditlab.core.best_arm import BETA, NORMAL, STUDENT, chances_of_best, work_size
from tests.test_overruns import guarded


@pytest.fixture
def compiled(monkeypatch):
    monkeypatch.setattr(best_arm, "MOST_UNCOMPILED", 0)


def by_dense_sum(centres, scales, logs):
    """ln P(best), from SciPy's log densities and distribution functions on a very fine grid."""
    steps = np.append(np.sinh(np.linspace(-25, 25, 201)), np.linspace(-30, 30, 61))
    edges = np.unique(np.append(centres[:, None] + scales[:, None] * steps, np.arange(-30, 30)))
    nodes, weights = np.polynomial.legendre.leggauss(6)
    half = np.diff(edges)[:, None] / 2
    with np.errstate(all="ignore"):
        density, below = logs((edges[:-1, None] + half * (1 + nodes)).ravel())
    terms = density + np.log(half * weights).ravel()
    others = [np.delete(below, arm, 0).sum(0) for arm in range(len(centres))]
    return special.logsumexp(terms + others, axis=1)


def exact_beta(a, b):
    def logs(odds):
        p, q = a[:, None], b[:, None]
        density = p * special.log_expit(odds) + q * special.log_expit(-odds) - special.betaln(p, q)
        # Each end is taken from its own side, and by its first term where the rate underflows.
        lower = np.where(
            odds < -600, np.exp(density) / p, special.betainc(p, q, special.expit(odds))
        )
        upper = np.where(
            odds > 600, 1 - np.exp(density) / q, special.betaincc(q, p, special.expit(-odds))
        )
        return density, np.log(np.where(odds < 0, lower, upper))

    return by_dense_sum(np.log(a / b), np.minimum(1, np.sqrt(1 / a + 1 / b)), logs)


def assert_close(chances, exact_logs):
    """Every chance to 1e-4, and the rivals' to 1% of the largest of them."""
    exact = np.exp(exact_logs)
    assert chances == pytest.approx(exact, abs=1e-4)
    rivals = np.arange(len(exact)) != exact.argmax()
    assert chances[rivals] == pytest.approx(exact[rivals], abs=0.01 * exact[rivals].max() + 1e-249)


def test_probabilities_of_being_best():
    a, b = np.array([1.0, 40, 300, 2]), np.array([1.0, 900, 7000, 5000])
    posteriors = [stats.beta(*pair) for pair in zip(a, b, strict=True)]

    def exact(arm):
        others = posteriors[:arm] + posteriors[arm + 1 :]
        return integrate.quad(
            lambda u: np.prod([p.cdf(posteriors[arm].ppf(u)) for p in others]),
            0,
            1,
            points=[0.02, 0.04, 0.06],
        )[0]

    assert beta_chances(a, b) == pytest.approx([exact(arm) for arm in range(4)], abs=1e-4)
    assert normal_chances(np.array([1e9 + 1, 1e9]), np.array([3.0, 4]))[0] == pytest.approx(
        stats.norm.cdf(0.2), abs=1e-4
    )
    assert normal_chances(np.array([1, 2, -1e10]), np.array([0.01, 0.01, 0]))[1] == pytest.approx(1)
    assert normal_chances(np.array([1.0, 1, 0]), np.zeros(3)) == pytest.approx([0.5, 0.5, 0])
    assert normal_chances(np.array([0.0, 1]), np.array([1.0, 0]))[0] == pytest.approx(
        stats.norm.cdf(-1), abs=1e-3
    )
    cauchy = student_chances(np.array([5.0, 0]), np.array([1.0, 2]), np.ones(2))
    assert cauchy[0] == pytest.approx(stats.cauchy.cdf(5, scale=3), abs=1e-3)
    lopsided = student_chances(np.array([2.0, 0]), np.array([1.0, 0]), np.array([3.0, 9]))
    assert lopsided[0] == pytest.approx(stats.t.cdf(2, 3), abs=1e-3)


def test_kasy_and_sautmanns_example():
    chances = beta_chances(np.array([2, 2, 3]), np.array([2, 2, 1]))
    assert chances == pytest.approx([0.1548, 0.1548, 0.6905], abs=6e-5)
    assert chances[0] == chances[1]


@pytest.mark.parametrize("powers", [(-3, 1), (0, 2), (1, 3), (-3, 6)])
@pytest.mark.parametrize("seed", range(6))
def test_beta_arms_against_scipy(compiled, powers, seed):
    a, b = 10 ** np.random.default_rng(seed).uniform(*powers, (2, 2 + seed))
    assert_close(beta_chances(a, b), exact_beta(a, b))


@pytest.mark.parametrize("seed", range(20))
def test_normal_and_student_arms_against_scipy(compiled, seed):
    rng, count = np.random.default_rng(seed), 2 + seed % 5
    means = rng.normal(size=count) * 10 ** rng.uniform(-1, 1)
    scales = 10 ** rng.uniform(-1 - seed % 4, 0, count)
    freedom = 10 ** rng.uniform(0, 2, count)
    normal = stats.norm(means[:, None], scales[:, None])
    student = stats.t(freedom[:, None], means[:, None], scales[:, None])
    exact = by_dense_sum(means, scales, lambda x: (normal.logpdf(x), normal.logcdf(x)))
    assert_close(normal_chances(means, scales), exact)
    exact = by_dense_sum(means, scales, lambda x: (student.logpdf(x), np.log(student.cdf(x))))
    assert_close(student_chances(means, scales, freedom), exact)


def log_beats(a, b, lead_a, lead_b):
    """ln P(Beta(a, b) > Beta(lead_a, lead_b)), which is a finite sum when a is whole."""
    i = np.arange(a)
    terms = special.betaln(lead_a + i, lead_b + b) - np.log(b + i) - special.betaln(1 + i, b)
    return special.logsumexp(terms) - special.betaln(lead_a, lead_b)


@pytest.mark.parametrize("size", [100, 1000, 5000])
def test_a_sure_leaders_beta_rivals_keep_their_ratios(size):
    """A wide, a middling and a narrow rival, each made about as likely as the first."""
    lead = 9 * size, size
    shapes, logs = [lead, (size, size)], [log_beats(size, size, *lead)]
    for a in 2, 10 * size:
        low, high = 1.0, 1e9
        for _ in range(25):
            b = (low * high) ** 0.5
            low, high = (b, high) if log_beats(a, b, *lead) > logs[0] - 1 else (low, b)
        shapes.append((a, b))
        logs.append(log_beats(a, b, *lead))
    chances = beta_chances(*np.transpose(shapes))
    assert chances[0] == 1
    assert np.log(chances[1]) == pytest.approx(max(logs[0], np.log(1e-250)), abs=0.01)
    assert np.log(chances[1:] / chances[1]) == pytest.approx(np.array(logs) - logs[0], abs=0.01)


@pytest.mark.parametrize("z", [8, 30, 1000, 30_000, 100_000])
def test_a_sure_leaders_normal_rivals_keep_their_ratios(z):
    sds, zs = np.array([100, 1, 0.3]), z + np.array([0, 1, 2]) / z
    chances = normal_chances(np.append(0, -zs * np.hypot(1, sds)), np.append(1, sds))
    logs = stats.norm.logsf(zs)
    assert np.log(chances[1]) == pytest.approx(max(logs[0], np.log(1e-250)), abs=0.01)
    assert np.log(chances[1:] / chances[1]) == pytest.approx(logs - logs[0], abs=0.02)


def test_huge_shapes_reach_their_limits():
    gap = 1e6 / (2e12 + 1e6) / 2
    chances = beta_chances(np.array([1e12 + 1e6, 1e12]), np.full(2, 1e12))
    assert chances[0] == pytest.approx(stats.norm.cdf(gap / (0.25 / 1e12) ** 0.5), abs=1e-4)
    for a in np.array([0.5, 0.001]), np.array([30, 25.5]):  # gammas, whose share is a Beta
        ahead = stats.beta.sf(0.5, *a)
        assert beta_chances(a, np.full(2, 1e12))[0] == pytest.approx(ahead, abs=1e-4)
        assert beta_chances(np.full(2, 1e12), a)[1] == pytest.approx(ahead, abs=1e-4)


def test_certain_arms_and_far_apart_scales():
    below = stats.norm.cdf(-1)
    for means, sds, expected in [
        ([1e12 + 1, 1e12 - 1], [2, 0], [1 - below, below]),
        ([1, 1e-20, 0], [1, 0, 0], [1 - below, below, 0]),
        ([1, 0, 0], [1, 0, 0], [1 - below, below / 2, below / 2]),
        ([0, 0, 0], [1e200, 1e-200, 0], [0.5, 0.25, 0.25]),
        ([7], [0], [1]),
    ]:
        assert normal_chances(np.array(means), np.array(sds)) == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("count", [101, 10_000])
def test_many_arms(count):
    a = np.random.default_rng(count).uniform(0.001, 3, count)
    a[0] = count
    assert beta_chances(a, np.ones(count)) == pytest.approx(a / a.sum(), rel=1e-3, abs=1e-8)
    alone = np.arange(count) == 0
    for chances, one, others in [
        (beta_chances(20 + 15 * alone, np.full(count, 20)), stats.beta(35, 20), stats.beta(20, 20)),
        (normal_chances(3.5 * alone, 1 - 0.99 * alone), stats.norm(3.5, 0.01), stats.norm()),
    ]:
        draws = one.ppf((np.arange(20_000) + 0.5) / 20_000)
        assert chances[0] == pytest.approx(np.mean(others.cdf(draws) ** (count - 1)), abs=1e-4)
        assert len(set(chances[1:])) == 1


SHAPES = st.floats(-3, 12).map(lambda power: 10**power)
MEANS = st.sampled_from([0, 1, 1e12 - 1, 1e12 + 1]) | st.floats(-1e300, 1e300)
SCALES = st.just(0) | SHAPES | st.floats(0, 1e300)
FREEDOM = st.sampled_from([1, 1.5, 4, 100, 1e15])
ARMS = {
    BETA: st.tuples(SHAPES, SHAPES, st.just(0)),
    NORMAL: st.tuples(MEANS, SCALES, st.just(0)),
    STUDENT: st.tuples(MEANS, SCALES, FREEDOM),
}


@pytest.mark.parametrize("family", ARMS)
@settings(max_examples=60)
@given(data=st.data())
def test_any_arms_compiled_or_not(family, data):
    """An odd list gets its first arm twice. Uncompiled, overruns and stale scratch show."""
    arms = data.draw(st.lists(ARMS[family], min_size=1, max_size=4))
    posteriors = np.array([*arms, arms[0]] if len(arms) % 2 else arms, dtype=float).T.copy()
    count = posteriors.shape[1]
    plain, work = np.full(count, np.nan), np.full(work_size(count), np.nan)
    with np.errstate(all="ignore"):
        chances_of_best(guarded(plain), family, *map(guarded, posteriors), count, guarded(work))
    assert plain.min() >= 0
    assert plain.sum() == pytest.approx(1, abs=1e-12)
    assert np.sort(plain)[-2] > 0.99e-250
    assert plain[0] == plain[-1] or len(arms) % 2 == 0
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(best_arm, "MOST_UNCOMPILED", 0)
        assert best_arm._chances(family, *posteriors) == pytest.approx(plain, abs=1e-7)
        turned = best_arm._chances(family, *posteriors[:, ::-1])
    assert turned[::-1] == pytest.approx(plain, abs=1e-4)


def test_a_usual_log_is_analysed_without_numba():
    script = """
import sys, banditlab
from banditlab.experiment.log import Log
for reward in [0, 1, 1, 1, 0, 0] * 5, [0.5, 2, 1, 3, 0, 1] * 5:
    found = banditlab.analyze(Log(arms=("a", "b"), arm=[1, 2] * 15, reward=reward))
    assert found["arms"][1]["p_best"] > 0.5
assert "numba" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", script], check=True)
