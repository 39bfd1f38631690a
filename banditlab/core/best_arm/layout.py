"""The scratch memory: rows that describe one panel of the integral, then a record for each arm."""

from banditlab.core.kernel import Pointer, after, kernel

BETA, NORMAL, STUDENT = range(3)
POINTS = 16  # in a panel

# The rows. A Beta arm's axis is the log-odds of its rate, on which its density is bounded and
# log-concave whatever the shapes.
(
    PLACE,
    RATE,
    COMPLEMENT,
    LOG_RATE,
    LOG_COMPLEMENT,
    LOG_DENSITY,  # of the arm in hand
    TAIL,  # its nearer tail over its density; negative for the upper tail
    LOG_LEADER,  # the leader's distribution function, magnified
    RIVALS_BELOW,  # the product of the rivals' distribution functions
    RIVALS_BEST,  # the sum of their integrands
    ROWS,
) = range(11)

# A record.
(
    FIRST,
    SECOND,
    FREEDOM,
    MODE,
    PEAK,  # of a Beta arm: a ln x + b ln(1 − x) at the mode
    LOG_HEIGHT,  # of the density at the mode
    COST,  # about −ln P(it beats the leader)
    CENTRE,  # where it is likeliest to do so
    TOP,  # above this it has no chance worth counting
    SPAN,  # a good width for a panel near its centre
    SHARE,  # its part of the panel in hand
    INTEGRAND,
) = range(12)
RECORD = INTEGRAND + POINTS


def work_size(count: int) -> int:
    """How many floats of scratch memory `count` arms need."""
    return ROWS * POINTS + count * RECORD


@kernel
def row(work: Pointer[float], name: int) -> Pointer[float]:
    return after(work, name * POINTS)


@kernel
def record(work: Pointer[float], arm: int) -> Pointer[float]:
    return after(work, ROWS * POINTS + arm * RECORD)
