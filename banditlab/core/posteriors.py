"""A posterior for each arm's mean."""

from typing import NamedTuple

from banditlab.core.kernel import FloatArray


class Betas(NamedTuple):
    a: FloatArray
    b: FloatArray


class Normals(NamedTuple):
    centre: FloatArray  # not finite for an arm that has none yet
    sd: FloatArray


Posteriors = Betas | Normals
