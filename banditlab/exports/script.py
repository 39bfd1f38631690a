"""An experiment as a Python script."""

from pprint import pformat
from typing import Any

from banditlab.core.spec import Spec
from banditlab.engine.stops import sources, unallowed
from banditlab.experiment.document import COMPUTED_FROM, Experiment

TEMPLATE = """\
import banditlab

experiment = banditlab.experiment_from({document})
{run}
for agent in results.summary()["agents"]:
    print(agent)
# As NumPy arrays: results.agents[0].curve("regret").mean and .scores("regret")
"""
RUN = "results = banditlab.run(experiment)"
RUN_TRUSTING = """\
# trust=True runs the agents' Python code above, with no sandbox.
results = banditlab.run(experiment, trust=True)"""
RUN_UNTRUSTING = """\
# The agents' Python code above has not been allowed, and would run with no sandbox.
# Read it. If you trust it, change False to True.
results = banditlab.run(experiment, trust=False)"""


def _bare(value: Any, written: Any) -> Any:
    """`written` without the fields that are only about looks, or are empty by default.

    It follows `value` to tell fields from the keys that a user has named, which all stay.
    """
    if isinstance(value, Spec):
        unset = {
            key
            for key, field in type(value).model_fields.items()
            if not field.is_required()
            and written.get(key) in (None, "", [], {})
            and getattr(value, key) == field.get_default(call_default_factory=True)
        }
        return {
            key: _bare(getattr(value, key), part)
            for key, part in written.items()
            if key not in ("colour", "hidden", *unset)
        }
    return list(map(_bare, value, written)) if isinstance(value, tuple) else written


def as_python(experiment: Experiment) -> str:
    """Users' text appears only as string literals, so a name can never become code."""
    settings = experiment.model_dump(mode="json", include={"title", *COMPUTED_FROM})
    document = pformat(_bare(experiment, settings), width=92, sort_dicts=False)
    run = RUN_UNTRUSTING if unallowed(experiment) else RUN_TRUSTING if sources(experiment) else RUN
    return TEMPLATE.format(document="\n    " + document.replace("\n", "\n    ") + "\n", run=run)
