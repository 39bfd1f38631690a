"""The bandits: what the arms pay, and how that changes with time."""

from banditlab.bandits.fixed import Arms
from banditlab.bandits.testbed import Testbed

AnyBandit = Arms | Testbed
