"""Adam (Kingma and Ba, 2015), with a rate that falls to zero."""

import numpy as np

FIRST_MOMENT, SECOND_MOMENT = 0.9, 0.99  # for runs of a few hundred steps


class Adam:
    """Changes `weights` in place, each at its own rate, over `n_steps` calls of `step`."""

    def __init__(self, weights: list[np.ndarray], rates: list[float], n_steps: int) -> None:
        self.weights, self.rates, self.n_steps, self.n_done = weights, rates, n_steps, 0
        self.first, self.second = ([np.zeros_like(w) for w in weights] for _ in range(2))

    def step(self, gradients: list[np.ndarray]) -> None:
        self.n_done = step = self.n_done + 1
        for i, gradient in enumerate(gradients):
            rate = (
                self.rates[i]
                * (1 - step / self.n_steps)
                * (1 - SECOND_MOMENT**step) ** 0.5
                / (1 - FIRST_MOMENT**step)
            )
            self.first[i] += (1 - FIRST_MOMENT) * (gradient - self.first[i])
            self.second[i] += (1 - SECOND_MOMENT) * (gradient**2 - self.second[i])
            self.weights[i] -= rate * self.first[i] / (np.sqrt(self.second[i]) + 1e-8)
