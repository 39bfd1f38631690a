import numpy as np
import pytest
from scipy import integrate, stats

from banditlab.analysis.best_arm import beta_chances, normal_chances, student_chances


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
