"""When agents get to see their rewards."""

from banditlab.core.spec import Spec, Whole, param


class Feedback(Spec):
    batch: Whole = param(
        1,
        label="batch",
        help="Agents learn only after every so many steps.",
        ge=1,
        le=10**6,
        slider=(1, 200),
    )
    delay: Whole = param(
        0,
        label="delay",
        help="Each reward arrives this many steps late.",
        ge=0,
        le=10**6,
        slider=(0, 200),
    )
    opening: Whole = param(
        0,
        label="opening",
        help="For this many first steps, every agent pulls uniformly at random.",
        ge=0,
        le=10**9,
        slider=(0, 200),
    )

    def held(self, steps: int) -> int:
        """The most rewards that are ever held back at once."""
        return 0 if (self.batch, self.delay) == (1, 0) else min(self.batch + self.delay, steps)

    def known_after(self, step: int) -> int:
        """The step at whose end a step's reward is learnt."""
        return -(-(step + self.delay) // self.batch) * self.batch
