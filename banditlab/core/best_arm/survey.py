"""Before integrating: which arm leads, how hard each finds it to beat it, and where it would.

Each family's survey fills the arms' records and returns the leader, the arm of highest mode. A
cost is a fall in log density: the least that a rival and the leader must pay between them to meet.
"""

import math

from banditlab.core.best_arm.curves import FURTHEST, LOG_ROOT_TAU
from banditlab.core.best_arm.layout import (
    CENTRE,
    COST,
    FIRST,
    FREEDOM,
    LOG_HEIGHT,
    MODE,
    PEAK,
    SECOND,
    SPAN,
    TOP,
    record,
)
from banditlab.core.kernel import Pointer, kernel, rare_kernel

MARGIN = 10.0  # all that is left out is about e⁻¹⁰ of the rivals' chances
NEVER = -math.inf  # the top of an arm that cannot matter
LARGEST = 1e280  # of means and scales; room is left for their tails
AS_NORMAL = 1e9  # degrees of freedom


@kernel
def _margin(count: int) -> float:
    return MARGIN + math.log(count)


@rare_kernel
def least_cost(work: Pointer[float], count: int, leader: int) -> float:
    least = math.inf
    for i in range(count):
        if i != leader:
            least = min(least, record(work, i)[COST])
    return least


@rare_kernel
def _stirling_error(x: float) -> float:
    """ln Γ(x) less Stirling's approximation. Unlike ln Γ, these do not cancel when x is huge."""
    if x < 3:
        return math.lgamma(x) - (x - 0.5) * math.log(x) + x - LOG_ROOT_TAU
    inverse = 1 / x
    square = inverse * inverse
    return inverse * (1 / 12 - square * (1 / 360 - square * (1 / 1260)))


@rare_kernel
def _log_beta_height(a: float, b: float) -> float:
    errors = _stirling_error(a + b) - _stirling_error(a) - _stirling_error(b)
    return errors + math.log(a * b / (a + b)) / 2 - LOG_ROOT_TAU


@kernel
def _peak(a: float, b: float) -> float:
    return -a * math.log1p(b / a) - b * math.log1p(a / b)


@rare_kernel
def _beta_reach(a: float, b: float, mode: float, peak: float, cost: float) -> float:
    """The log-odds above the mode at which the log density has fallen by about `cost`."""
    place = mode + math.log1p(math.sqrt(2 * cost * (1 / a + 1 / b)) + cost / a) + cost / b
    for _ in range(50):  # Newton's method, which cannot fall short on a convex curve
        odds = math.exp(-abs(place))
        fall = peak + (a + b) * math.log1p(odds) + max(b * place, -a * place)
        slope = (b - a * odds if place > 0 else b * odds - a) / (1 + odds)
        place -= (fall - cost) / slope
        if abs(fall - cost) < min(0.3 * cost, 10.0):
            break
    return place


@rare_kernel
def survey_beta(a: Pointer[float], b: Pointer[float], count: int, work: Pointer[float]) -> int:
    """The product of two Beta densities is that of their pooled shapes."""
    leader = 0
    for i in range(count):
        arm = record(work, i)
        arm[FIRST] = a[i]
        arm[SECOND] = b[i]
        arm[FREEDOM] = 0.0
        arm[MODE] = math.log(a[i] / b[i])
        arm[PEAK] = _peak(a[i], b[i])
        if arm[MODE] > record(work, leader)[MODE]:
            leader = i
    lead = record(work, leader)
    for i in range(count):
        arm = record(work, i)
        arm[COST] = arm[PEAK] + lead[PEAK] - _peak(a[i] + a[leader], b[i] + b[leader])
    margin = _margin(count)
    limit = max(0.0, least_cost(work, count, leader)) + margin
    for i in range(count):
        arm = record(work, i)
        arm[TOP] = NEVER
        if arm[COST] < limit - 1:
            both_a, both_b = a[i] + a[leader], b[i] + b[leader]
            arm[LOG_HEIGHT] = _log_beta_height(a[i], b[i])
            arm[CENTRE] = math.log(both_a / both_b)
            top = _beta_reach(a[i], b[i], arm[MODE], arm[PEAK], margin if i == leader else limit)
            # Below the leader's mode, its own fall brings a rival's top nearer.
            if i != leader and (top < lead[MODE] or limit > 2 * margin):
                peak = arm[PEAK] + lead[PEAK] - arm[COST]
                together = _beta_reach(both_a, both_b, arm[CENTRE], peak, limit - arm[COST])
                top = together if together < lead[MODE] else top
            arm[TOP] = top
            arm[SPAN] = 2 * (top - arm[CENTRE])
    return leader


@rare_kernel
def _place_arms(
    means: Pointer[float], scales: Pointer[float], count: int, work: Pointer[float]
) -> int:
    """Floats are finest near 0, so put it at the only rival whose narrowness could matter. A
    certain arm becomes as narrow as they allow, so that certain arms can tie."""
    leader = 0
    for i in range(count):
        if means[i] > means[leader]:
            leader = i
    origin, highest_low = 0.0, -math.inf
    for i in range(count):
        arm = record(work, i)
        arm[MODE] = min(max(means[i], -LARGEST), LARGEST)
        arm[SECOND] = min(scales[i], LARGEST)
        low = arm[MODE] - 6 * arm[SECOND]
        if i != leader and low > highest_low:
            origin, highest_low = arm[MODE], low
    for i in range(count):
        arm = record(work, i)
        arm[MODE] -= origin
        arm[FIRST] = arm[MODE]
        arm[SECOND] = max(arm[SECOND], 1e-10 * abs(arm[MODE]), 1e-300)
        arm[FREEDOM] = 0.0
    return leader


@kernel
def _meeting(arm: Pointer[float], lead: Pointer[float]) -> float:
    """The mode of the product of two normal densities."""
    both = math.hypot(arm[SECOND], lead[SECOND])
    return arm[MODE] * (lead[SECOND] / both) ** 2 + lead[MODE] * (arm[SECOND] / both) ** 2


@rare_kernel
def survey_normal(
    means: Pointer[float], sds: Pointer[float], count: int, work: Pointer[float]
) -> int:
    leader = _place_arms(means, sds, count, work)
    lead = record(work, leader)
    for i in range(count):
        arm = record(work, i)
        arm[COST] = ((lead[MODE] - arm[MODE]) / math.hypot(arm[SECOND], lead[SECOND])) ** 2 / 2
    margin = _margin(count)
    least = least_cost(work, count, leader)
    for i in range(count):
        arm = record(work, i)
        arm[TOP] = NEVER
        room = margin if i == leader else margin - (arm[COST] - least)
        if room > 1:
            sd = arm[SECOND]
            arm[LOG_HEIGHT] = -math.log(sd) - LOG_ROOT_TAU
            arm[CENTRE] = _meeting(arm, lead)
            pooled_sd = 1 / math.hypot(1 / sd, 1 / lead[SECOND])
            top = arm[CENTRE] + pooled_sd * math.sqrt(2 * room)
            if top > lead[MODE]:
                top = arm[MODE] + sd * math.sqrt(2 * (arm[COST] + room))
            arm[TOP] = top
            arm[SPAN] = 2 * (top - arm[CENTRE])
    return leader


@rare_kernel
def _student_cost(arm: Pointer[float], place: float) -> float:
    t = min(abs(place - arm[MODE]), FURTHEST * arm[SECOND]) / arm[SECOND]
    return arm[FREEDOM] / 2 * math.log1p(t * t / arm[FREEDOM])


@rare_kernel
def survey_student(
    means: Pointer[float],
    scales: Pointer[float],
    freedom: Pointer[float],
    count: int,
    work: Pointer[float],
) -> int:
    """With light tails two arms meet between their modes. With heavy ones, one goes all the way."""
    leader = _place_arms(means, scales, count, work)
    lead = record(work, leader)
    for i in range(count):
        record(work, i)[FREEDOM] = min(freedom[i], AS_NORMAL) if scales[i] > 0 else AS_NORMAL
    for i in range(count):
        arm = record(work, i)
        between = _meeting(arm, lead)
        halfway = _student_cost(arm, between) + _student_cost(lead, between)
        arm[COST] = min(halfway, _student_cost(arm, lead[MODE]), _student_cost(lead, arm[MODE]))
    margin = _margin(count)
    limit = least_cost(work, count, leader) + margin
    for i in range(count):
        arm = record(work, i)
        f, scale = arm[FREEDOM], arm[SECOND]
        reach = math.sqrt(f * math.expm1(min(2 * (margin if i == leader else limit) / f, 400.0)))
        # Γ((f + 1)/2)/Γ(f/2), by Stirling
        gammas = _stirling_error((f + 1) / 2) - _stirling_error(f / 2) + f / 2 * math.log1p(1 / f)
        arm[LOG_HEIGHT] = gammas - 0.5 - LOG_ROOT_TAU - math.log(scale)
        arm[CENTRE] = arm[MODE]
        arm[TOP] = arm[MODE] + scale * min(reach, 1e300 / max(scale, 1.0))
        arm[SPAN] = scale * min(8.0, 3 * math.sqrt(f))
    return leader
