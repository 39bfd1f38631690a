"""One call that writes any export of an experiment's results."""

from pathlib import Path

from banditlab.core.progress import Progress, unwatched
from banditlab.core.spec import suggestion
from banditlab.engine.results import Results
from banditlab.experiment.errors import InputError, parse
from banditlab.experiment.views import PlotChoice
from banditlab.exports import figures, tables
from banditlab.exports.page import FIGURE_FORMATS, Page
from banditlab.exports.script import as_python
from banditlab.files.atomic import replacing
from banditlab.files.documents import AnyPath
from banditlab.plots.chart import Framing
from banditlab.plots.lab import PLOTS, dashboard
from banditlab.plots.study import is_logarithmic, study_chart


def export(
    results: Results,
    path: AnyPath,
    *,
    plot: str | None = None,
    table: str | None = None,
    agent: int | None = None,
    run: int = 1,
    log_x: bool = False,
    log_y: bool = False,
    progress: Progress = unwatched,
    **page: float,
) -> None:
    """Write a figure (.png, .svg, .pdf), a table (.csv) or a script (.py).

    Agents and runs are counted from 1. A figure also takes `width` and `height` in cm, and `dpi`.
    """
    suffix = Path(path).suffix.lower().removeprefix(".")
    if suffix == "csv":
        tables.write_csv(
            _sheet(results, table or ("study" if results.study else "curves"), run), path, progress
        )
    elif suffix == "py":
        with replacing(path) as file:
            file.write(as_python(results.experiment).encode())
    elif suffix in FIGURE_FORMATS:
        views = _views(
            results, plot or ("study" if results.study else "regret"), agent, log_x, log_y
        )
        size = parse(Page, dict(Page.usual(len(views))) | page)
        figures.write_figure(views, results.experiment, path, size, progress)
    else:
        raise InputError(f"{path}: must end in .png, .svg, .pdf, .csv or .py.")


def _sheet(results: Results, table: str, run: int) -> tables.Sheet:
    if table == "study" and results.study:
        return tables.study_points(results.study)
    if table not in ("curves", "runs", "steps"):
        raise InputError('table: must be "curves", "runs", "steps" or, if there is one, "study".')
    if table == "steps":
        return tables.one_run(results, run)
    return tables.curves(results) if table == "curves" else tables.final_scores(results)


def _views(
    results: Results, plot: str, agent: int | None, log_x: bool, log_y: bool
) -> list[figures.View]:
    if plot not in (known := [*PLOTS, "dashboard", *["study"] * bool(results.study)]):
        raise InputError(f'plot: "{plot}" is not a known plot. {suggestion(plot, known)}')
    if agent is not None and not 1 <= agent <= len(results.outcomes):
        raise InputError(f"agent: must be from 1 to {len(results.outcomes)}, not {agent}.")
    if plot == "study" and results.study:
        chart = study_chart(results.study, agent and agent - 1)
        return [(chart, Framing(log_x or is_logarithmic(results.study), log_y).fitted(chart))]
    if plot != "dashboard" and not PLOTS[plot].suits(results.experiment):
        raise InputError(f'plot: "{plot}" does not apply to this kind of bandit.')
    views = []
    for choice in dashboard(results.experiment) if plot == "dashboard" else [PlotChoice(name=plot)]:
        chart = PLOTS[choice.name].describe(results, (agent or 1) - 1)
        if chart.message and plot != "dashboard":
            raise InputError(f"plot: {chart.message}")
        views.append((chart, Framing(log_x or choice.log_x, log_y or choice.log_y).fitted(chart)))
    return views
