"""An experiment as a Python script."""

from pprint import pformat
from typing import Any

from banditlab.experiment.document import SIMULATED, Experiment

TEMPLATE = """\
import banditlab

experiment = banditlab.experiment_from({document})
results = banditlab.run(experiment)
for agent in results.summary()["agents"]:
    print(agent)
# As NumPy arrays: results.agents[0].curve("regret").mean and .scores("regret")
"""


def _bare(value: Any) -> Any:
    """Without what is unset, or only about looks."""
    if isinstance(value, dict):
        kept = {k: v for k, v in value.items() if k not in ("colour", "hidden")}
        return {k: _bare(v) for k, v in kept.items() if v not in (None, "", [], {})}
    return [_bare(item) for item in value] if isinstance(value, list) else value


def as_python(experiment: Experiment) -> str:
    """Users' text appears only as string literals, so a name can never become code."""
    settings = experiment.model_dump(
        mode="json", include={"version", "title", "agents", "study", *SIMULATED}
    )
    document = pformat(_bare(settings), width=92, sort_dicts=False)
    return TEMPLATE.format(document="\n    " + document.replace("\n", "\n    ") + "\n")
