"""The bandits: what the arms pay, and how that changes with time."""

from typing import get_args

from banditlab.bandits.base import Bandit
from banditlab.bandits.contexts import Contexts
from banditlab.bandits.fixed import Arms
from banditlab.bandits.linear import LinearBandit
from banditlab.bandits.matrix import Matrix
from banditlab.bandits.testbed import Testbed

AnyBandit = Testbed | Arms | Contexts | LinearBandit | Matrix
BANDITS: dict[str, type[Bandit]] = {k.model_fields["kind"].default: k for k in get_args(AnyBandit)}
