"""What the step loop works on, and the views of it that agents and bandits get."""

from typing import NamedTuple

from banditlab.agents.mind import Mind
from banditlab.bandits.world import World
from banditlab.core.kernel import FloatArray, IntArray, KeyArray, Pointer, address, after, kernel

N, TOTAL, Q, WAITING, OWN = range(5)  # the parts of `State.memory`, each with an entry an arm
ARM, CONTEXT, FOCUS = range(3)  # the rows of `State.marks`
BEST_SCORE, BEST_MEAN, EARNED, PAID = range(4)  # of `State.latest`
REGRET, REWARD, OPTIMAL, REALISED, HINDSIGHT = range(5)  # of `State.totals`, and the curves
CURVES = 5


class State(NamedTuple):
    """Blocks of runs in mid-flight, as [block, entry, run]. What is not in use is empty."""

    # The agent:
    memory: FloatArray  # for the context in focus
    shelf: FloatArray  # [block, run, context, entry]: for the other contexts
    history: FloatArray
    notes: FloatArray
    seen: FloatArray  # the features that it is shown
    pending: FloatArray  # rewards that have not reached it
    truth: FloatArray  # what an oracle is told: `mean` itself, unless it is blind
    # The bandit:
    table: FloatArray
    level: FloatArray
    mean: FloatArray
    x: FloatArray
    pulls: IntArray
    # Both:
    keys: KeyArray
    marks: IntArray
    latest: FloatArray
    # Keeping score:
    totals: FloatArray
    visits: FloatArray  # pulls by context and arm, then the same weighted towards recent steps
    loyal_pulls: IntArray  # of an imaginary agent for each arm, which always pulls it
    loyal_totals: FloatArray
    counted: IntArray  # [block]: the last block may be padded with runs that do not count


class Desk(NamedTuple):
    """Room for one thread's working, as [entry, run]. Its blocks use it in turn."""

    score: FloatArray
    spare: FloatArray
    bits: KeyArray


class Setup(NamedTuple):
    settings: FloatArray
    step_size: float
    first_wins_ties: bool
    payouts: FloatArray
    cumulative_weights: FloatArray
    drift_sd: float
    presents: bool  # whether each step has a context or features
    truth_weights: FloatArray  # of the contexts that `State.truth` averages over; may be empty
    batch: int
    delay: int
    opening: int
    pulled_at: int  # which of the rule's own rows is `PULLED_AT`, or -1


class Script(NamedTuple):
    """What is laid down for one call of the loop."""

    change_step: int
    table: FloatArray  # the new means; NaN leaves one alone
    level: FloatArray
    forced: IntArray  # the arm to pull at each step, or -1 for the agent's choice; may be empty
    stop_at_choice: bool  # leaves the last step half done, so that its choice can be examined


@kernel
def mind_of(state: State, setup: Setup, desk: Desk, block: int) -> Mind:
    arms, runs = state.mean.shape[1:]
    memory, latest, marks = address(state.memory[block]), state.latest[block], state.marks[block]
    return Mind(
        arms,
        runs,
        state.seen.shape[1],
        address(setup.settings),
        setup.step_size,
        setup.first_wins_ties,
        after(memory, N * arms * runs),
        after(memory, TOTAL * arms * runs),
        after(memory, Q * arms * runs),
        after(memory, WAITING * arms * runs),
        after(memory, OWN * arms * runs),
        address(desk.score),
        address(desk.bits),
        address(desk.spare),
        address(state.truth[block]),
        address(state.keys[block, 2]),
        address(state.seen[block]),
        address(marks[FOCUS]),
        address(state.history[block]),
        address(latest[BEST_SCORE]),
        address(state.notes[block]),
        address(marks[ARM]),
        address(latest[PAID]),
    )


@kernel
def world_of(state: State, setup: Setup, desk: Desk, block: int, pulls: Pointer[int]) -> World:
    latest, marks = state.latest[block], state.marks[block]
    return World(
        state.mean.shape[1],
        state.mean.shape[2],
        len(setup.cumulative_weights),
        state.x.shape[1],
        address(setup.payouts),
        address(setup.cumulative_weights),
        setup.drift_sd,
        address(state.table[block]),
        address(state.level[block]),
        address(state.mean[block]),
        pulls,
        address(desk.bits),
        address(state.keys[block, 0]),
        address(state.keys[block, 1]),
        address(marks[CONTEXT]),
        address(state.x[block]),
        address(latest[BEST_MEAN]),
        address(marks[ARM]),
        address(latest[EARNED]),
        address(latest[PAID]),
    )
