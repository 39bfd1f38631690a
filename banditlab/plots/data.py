"""The textbook's plots and tables of a log, and the values of fixed policies."""

import math

import numpy as np

from banditlab.analysis.log_summary import LogSummary
from banditlab.analysis.narration import called
from banditlab.analysis.off_policy import Policies
from banditlab.core.kernel import FloatArray, IntArray
from banditlab.core.numerals import brief
from banditlab.experiment.errors import InputError
from banditlab.experiment.log import Log
from banditlab.plots.chart import Area, Axis, Bars, Chart, Line, Points, Series
from banditlab.plots.decisions import violins
from banditlab.plots.report import Cell, Interval, Report, span

MOST_ARMS, MOST_STACKED, MOST_POLICIES = 40, 10, 100


def leading_arms(summary: LogSummary, without: int = -1) -> tuple[IntArray, FloatArray, Axis]:
    """As many as a plot has room for, their places, and their axis."""
    arms, label = np.flatnonzero(np.arange(len(summary.n)) != without), "Arm"
    if len(arms) > MOST_ARMS:
        chances = np.nan_to_num(summary.conclusion.p_best[arms])
        arms = np.sort(arms[np.lexsort([summary.gap[arms], -chances])[:MOST_ARMS]])
        label = f"The {MOST_ARMS} likeliest arms"
    names = tuple(summary.log.arms[arm] for arm in arms)
    return arms, np.arange(len(arms), dtype=np.float64), Axis(label, names=names)


def zero_line(places: int) -> Line:
    return Line(np.array([-0.5, places - 0.5]), np.zeros(2), "faint", dashed=True)


def posteriors(summary: LogSummary) -> Chart:
    arms, x, axis = leading_arms(summary)
    pulled = summary.n[arms] > 0
    means = Points(x[pulled], summary.mean[arms][pulled], "strong", "Sample mean")
    return Chart(
        "Posteriors",
        axis,
        Axis("Mean reward"),
        (*violins(summary.posterior, arms, 0), means),
        keyed=True,
    )


def chances_chart(summary: LogSummary, chances: FloatArray, title: str) -> Chart:
    arms, x, axis = leading_arms(summary)
    if np.isnan(chances).all():
        return Chart(title, axis, Axis("%"), message="This needs the rewards' spread.")
    bars = Bars(x, 100 * np.nan_to_num(chances[arms]), 0, "P(best), %", width=0.6)
    return Chart(title, axis, Axis("%", (0, 100)), (bars,))


def textbook_chances(summary: LogSummary) -> Chart:
    return chances_chart(summary, summary.textbook_p_best, "P(best) under these posteriors")


def arms_report(summary: LogSummary) -> Report:
    first, second = summary.posterior

    def posterior(arm: int) -> str:
        if summary.binary:
            return f"Beta({first[arm]:.0f}, {second[arm]:.0f})"
        if math.isnan(first[arm]):
            return "needs 2 pulls" if summary.log.has_spread else "needs an sd"
        return f"N({brief(first[arm], 4)}, {brief(second[arm])}²)"

    regret = summary.n * summary.gap
    rows = [
        [
            name,
            summary.n[arm],
            summary.mean[arm],
            posterior(arm),
            round(summary.textbook_p_best[arm], 4),
            regret[arm],
        ]
        for arm, name in enumerate(summary.log.arms)
    ]
    headings = ["Arm", "Pulls", "Mean", "Posterior", "Textbook P(best)", "Estimated regret"]
    return Report(headings, rows)


def batch_shares(summary: LogSummary) -> Chart:
    shares = 100 * summary.batch_n / np.maximum(1, summary.batch_n.sum(axis=1, keepdims=True))
    x = (np.arange(len(shares), dtype=np.float64)[:, None] + (-0.5, 0.5)).ravel()
    arms, base, layers = np.sort(np.argsort(-summary.n, kind="stable")[:MOST_STACKED]), 0 * x, []
    for ink, arm in enumerate(arms):
        layers.append(
            Area(x, base + shares[:, arm].repeat(2), ink, summary.log.arms[arm], base=base)
        )
        base = layers[-1].y
    if len(arms) < len(summary.n):
        layers.append(Area(x, shares.sum(axis=1).repeat(2), "faint", "others", base=base))
    return Chart(
        "Shares by batch",
        Axis("Batch", names=summary.log.batches, whole=True),
        Axis("Pulls (%)", (0, 100)),
        tuple(layers),
        keyed=True,
    )


def intervals(summary: LogSummary) -> Chart:
    control = summary.log.control_index
    methods = [("Ordinary OLS", summary.ordinary, 1), ("Batched OLS", summary.batched, 0)]
    arms, x, axis = leading_arms(summary, without=control)
    series: list[Series] = [zero_line(len(arms))]
    for (label, contrast, ink), shift in zip(methods, (-0.12, 0.12), strict=True):
        known = np.isfinite(contrast.se[arms])
        estimate, margin = contrast.estimate[arms][known], contrast.margin()[arms][known]
        series.append(Points(x[known] + shift, estimate, ink, label, margin))
    title = f"Against {called(summary.log.arms[control])}, with 95% intervals"
    return Chart(title, axis, Axis("Difference in mean reward"), tuple(series), keyed=True)


def contrasts_report(summary: LogSummary) -> Report:
    names, control = summary.log.arms, summary.log.control_index
    methods = [(each.estimate, each.margin()) for each in (summary.ordinary, summary.batched)]

    def row(arm: int) -> list[Cell]:
        both = [Interval(estimate[arm], margin[arm]) for estimate, margin in methods]
        unused = summary.unused_batches(arm)
        listed = ", ".join(unused[:30]) + (f" and {len(unused) - 30:,} more" if unused[30:] else "")
        return [names[arm], *both, listed or "none"]

    headings = [f"Against {names[control]}", "Ordinary OLS", "Batched OLS", "Batches not used"]
    return Report(headings, [row(arm) for arm in range(len(names)) if arm != control])


def policies_report(log: Log, shares: FloatArray | None = None) -> Report:
    """Raises InputError where the chances of the logged pulls are not known."""
    valuer, count = Policies(log), len(log.arms)
    policies = [("Your shares", shares)] if shares is not None else []
    policies.append(("Uniform", np.full(count, 1 / count)))
    policies += [
        (f"Always {name}", np.eye(1, count, arm)[0])
        for arm, name in enumerate(log.arms[:MOST_POLICIES])
    ]

    def cells(policy: FloatArray) -> list[Cell]:
        try:
            found = valuer.value(policy)
        except InputError as error:
            return [*[math.nan] * 5, str(error)]
        sizes = found.matched, round(found.effective_size)
        return [found.self_normalised, span(found.low, found.high), found.ips, *sizes, found.note]

    headings = ["Fixed policy", "Value", "95% interval", "Plain IPS", "Pulls", "Effective size"]
    rows: list[list[Cell]] = [[name, *cells(policy)] for name, policy in policies]
    if any(row[-1] for row in rows):
        return Report([*headings, "Why not"], rows)
    return Report(headings, [row[:-1] for row in rows])
