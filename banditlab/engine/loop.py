"""The step loop: choose, pay, learn, keep score. Every simulation goes through it."""

from collections.abc import Callable

from banditlab.agents.choosing import pick_any
from banditlab.agents.mind import Mind, note_pull, own
from banditlab.bandits.world import World, average_contexts, set_means
from banditlab.core.kernel import address
from banditlab.engine import feedback, recording
from banditlab.engine.recording import Record
from banditlab.engine.state import Desk, Script, Setup, State, mind_of, world_of


def advance(
    choose: Callable[[Mind, int], None],
    learn: Callable[[Mind, int], None],
    pay: Callable[[World, int], None],
    drift: Callable[[World, int], None],
    present: Callable[[World, int], None],
    state: State,
    setup: Setup,
    script: Script,
    record: Record,
    desk: Desk,
    first_block: int,
    end_block: int,
    done: int,
    until: int,
) -> None:
    """Take some blocks, which have made `done` steps, through step `until`."""
    hindsight, held_back = state.loyal_pulls.size > 0, state.pending.size > 0
    # One test a step passes over everything that a plain run does not need.
    plain = not (setup.drift_sd or setup.presents or hindsight or held_back)
    plain = plain and not (len(script.forced) or script.stop_at_choice or record.log.size)
    for block in range(first_block, end_block):
        mind = mind_of(state, setup, desk, block)
        world = world_of(state, setup, desk, block, address(state.pulls[block]))
        totals, runs, row = address(state.totals[block]), state.counted[block], 0
        shelf, visits, pending = state.shelf[block], state.visits[block], state.pending[block]
        for t in range(done + 1, until + 1):
            if not plain and setup.drift_sd and t > 1:
                drift(world, t)
            if t == script.change_step:
                set_means(world, address(script.table[block]), address(script.level[block]))
            if not plain and setup.presents:
                present(world, t)
                if shelf.size:
                    feedback.focus(mind, shelf, world.context)
                if len(setup.truth_weights):
                    average_contexts(world, address(setup.truth_weights), mind.truth)
            if not plain and hindsight:
                loyal = world_of(state, setup, desk, block, address(state.loyal_pulls[block]))
                for arm in range(world.arms):
                    for run in range(world.runs):
                        loyal.arm[run] = arm
                    pay(loyal, t)
                    for run in range(world.runs):
                        state.loyal_totals[block, arm, run] += loyal.reward[run]

            if t <= setup.opening:
                pick_any(mind, t)
            else:
                choose(mind, t)
            if not plain:
                if script.stop_at_choice and t == until:
                    break
                if len(script.forced) and script.forced[t - done - 1] >= 0:
                    for run in range(mind.runs):
                        mind.arm[run] = script.forced[t - done - 1]
            pay(world, t)

            recording.keep_score(world, totals)
            if not plain:
                if visits.size:
                    recording.count_visit(world, address(visits), t)
                if hindsight:
                    recording.look_back(world, address(state.loyal_totals[block]), totals)
                if record.log.size:
                    recording.log_pull(mind, world, totals, record.log[block, t - done - 1])
            checkpoint = row < len(record.steps) and record.steps[row] == t
            if checkpoint:
                moments = address(record.moments[block, row])
                recording.summarise(world, totals, runs, mind.spare, moments, hindsight)

            if not held_back:
                learn(mind, t)
            else:
                feedback.hold(mind, feedback.slot(mind, pending, t))
                if setup.pulled_at >= 0:
                    note_pull(mind, own(mind, setup.pulled_at), t)
                due = t - setup.delay if t % setup.batch == 0 else 0
                for step in range(max(0, due - setup.batch) + 1, due + 1):
                    feedback.release(mind, shelf, feedback.slot(mind, pending, step))
                    learn(mind, step)

            if not plain and record.log.size:
                recording.log_update(mind, shelf, record.log[block, t - done - 1])
            if checkpoint:
                if block == 0:
                    recording.watch(mind, world, shelf, visits, record.watched, record.trails[row])
                if record.pooled_pulls.size:
                    recording.pool_pulls(
                        world, visits, runs, record.watched, record.pooled_pulls[row]
                    )
                row += 1
