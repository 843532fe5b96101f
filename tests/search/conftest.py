import numpy as np
import pytest


@pytest.fixture
def hard_case():
    """Make a seeded search with outlier dimensions, unequal norms, ties and large penalties."""

    def make(seed, largest=400):
        random = np.random.default_rng(seed)
        width = random.choice([1, 3, 15, 16, 17, 50, 131, 300])
        Q, C = (random.normal(size=(random.integers(1, largest), width)) for _ in range(2))
        for Z in Q, C:
            if random.random() < 0.4:
                Z[:, random.integers(width)] *= 100
            if random.random() < 0.4:
                Z *= 10 ** random.uniform(-3, 3, (len(Z), 1))
            if random.random() < 0.3:
                Z += 5
            if random.random() < 0.3:
                Z[:] = Z.round()
            Z[random.integers(len(Z), size=len(Z) // 3)] = Z[random.integers(len(Z))]
            Z[random.integers(len(Z), size=3)] = 0
        size = random.choice([0, 1, 1e6])
        penalties = [size * random.integers(-2, 3, len(Z)) for Z in (C, Q)]
        return Q.astype("f4"), C.astype("f4"), int(random.choice([1, 2, 10, 37, 500])), *penalties

    return make
