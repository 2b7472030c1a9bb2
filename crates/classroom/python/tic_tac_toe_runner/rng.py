"""Seeds `random` differently for each run, with seeds that are the same whenever `check` runs."""

import os
from typing import Any

from . import imports

# The window grader uses three seeds. With these values, the first coin flip has both results for
# each common way to flip a coin.
FIRST_SEEDS = [0, 1, 12]

current_seed = 0
# The module's own generator, and the one that replaces the system's entropy.
generators: list[Any] = []


def set_seed(seed: int) -> None:
    global current_seed
    current_seed = seed
    for generator in generators:
        generator.seed(FIRST_SEEDS[seed] if seed < len(FIRST_SEEDS) else 100 + seed)


def adapt_random(random: Any) -> None:
    entropy = random.Random()
    generators[:] = [random._inst, entropy]
    set_seed(current_seed)
    real_seed = random.Random.seed

    def seed_from_entropy(self: Any, a: Any = None, version: int = 2) -> None:
        real_seed(self, entropy.getrandbits(64) if a is None else a, version)

    random.Random.seed = seed_from_entropy
    random.seed = random._inst.seed
    # SystemRandom and secrets draw from here.
    random._urandom = os.urandom = lambda size, /: entropy.randbytes(size)


def install_hooks() -> None:
    imports.register_adapter("random", adapt_random)
