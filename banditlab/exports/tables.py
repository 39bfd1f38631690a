"""CSV files that open properly in Excel and in pandas."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, count, repeat
from typing import Any, NamedTuple

import numpy as np

from banditlab.core.kernel import FloatArray
from banditlab.core.progress import Progress
from banditlab.core.spreadsheet import as_name
from banditlab.engine.results import CURVE_METRICS, Results, available_metrics
from banditlab.experiment.errors import InputError
from banditlab.files.atomic import replacing
from banditlab.files.documents import AnyPath

CHUNK = 2**14
MOST_ROWS = 10**8
Columns = Sequence[Iterable[Any]]


class Sheet(NamedTuple):
    headings: Sequence[str]
    rows: int
    chunks: Iterable[Columns]  # so that memory stays bounded


def write_csv(sheet: Sheet, path: AnyPath, progress: Progress) -> None:
    if sheet.rows > MOST_ROWS:
        raise InputError(f"{path}: would have {sheet.rows:,} rows, and the most is {MOST_ROWS:,}.")
    with replacing(path) as file:
        written, text = 0, io.StringIO()
        writer = csv.writer(text)
        text.write("\ufeff")  # Excel reads UTF-8 only after a byte-order mark
        writer.writerow(map(as_name, sheet.headings))
        for columns in chain(sheet.chunks, [[]]):
            rows = list(zip(*columns, strict=False))
            writer.writerows(rows)
            file.write(text.getvalue().encode())
            text.seek(0)
            text.truncate()
            written += len(rows)
            progress(written / max(1, sheet.rows))


def numbers(values: FloatArray) -> list[Any]:
    """An undefined number is an empty cell."""
    return list(np.where(np.isnan(values), "", values.astype(object)))


def curves(results: Results) -> Sheet:
    """A row for each agent and checkpoint."""
    metrics = [m for m in available_metrics(results.experiment) if m in CURVE_METRICS]
    headings = ["agent", "step", "runs", *(f"{m}{part}" for m in metrics for part in ("", "_se"))]

    def chunks() -> Iterator[Columns]:
        for agent in results.agents:
            each = [agent.curve(metric) for metric in metrics]
            values = [numbers(part) for curve in each for part in (curve.mean, curve.se)]
            yield [
                repeat(as_name(agent.name)),
                each[0].steps.tolist(),
                agent.curve_runs().tolist(),
                *values,
            ]

    return Sheet(headings, sum(len(agent.outcome.moments) for agent in results.agents), chunks())


def final_scores(results: Results) -> Sheet:
    """A row for each agent and run."""
    metrics = available_metrics(results.experiment)

    def chunks() -> Iterator[Columns]:
        for agent in results.agents:
            scores = [agent.scores(metric) for metric in metrics]
            for first in range(0, agent.runs, CHUNK):
                values = [numbers(column[first : first + CHUNK]) for column in scores]
                yield [repeat(as_name(agent.name)), count(first + 1), repeat(agent.step), *values]

    rows = sum(agent.runs for agent in results.agents)
    return Sheet(["agent", "run", "steps", *metrics], rows, chunks())


def one_run(results: Results, run: int) -> Sheet:
    """A row for each agent and step of a run, counted from 1."""
    from banditlab.engine.replay import logged_steps

    if not 1 <= run <= results.experiment.runs:
        raise InputError(f"run: must be from 1 to {results.experiment.runs:,}, not {run}.")
    arms = np.array([as_name(name) for name in results.experiment.bandit.arm_names()], object)
    contexts = np.array(
        [as_name(name) for name in results.experiment.bandit.context_names()], object
    )
    has_contexts = len(contexts) > 1

    def chunks() -> Iterator[Columns]:
        for agent in results.agents:
            step = 1
            for log in logged_steps(results.plan, agent.index, run - 1, agent.step):
                yield [
                    repeat(as_name(agent.name)),
                    repeat(run),
                    count(step),
                    *[contexts[log["context"]]] * has_contexts,
                    arms[log["arm"]],
                    log["reward"].tolist(),
                    log["n"].tolist(),
                    *(log[name].tolist() for name in ("old_q", "new_q", "gap", "regret")),
                    np.where(log["exploits"], "exploit", "explore").tolist(),
                ]
                step += len(log)

    headings = [
        "agent",
        "run",
        "step",
        *["context"] * has_contexts,
        "arm",
        "reward",
        "n",
        "old_q",
        "new_q",
        "gap",
        "regret",
        "choice",
    ]
    return Sheet(headings, sum(agent.step for agent in results.agents), chunks())
