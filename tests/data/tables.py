"""Tables whose right preparation is known."""

import numpy as np
import pandas as pd


def counts(n=200, p=100, mean=100.0, dispersion=0.1, dominant=0, seed=0):
    """Independent genes in libraries whose sizes vary tenfold, and those sizes."""
    random = np.random.default_rng(seed)
    means, dispersions = mean * random.lognormal(0, 1, p), np.full(p, dispersion)
    means[:dominant], dispersions[:dominant] = 2 * means.sum(), 0.5
    sizes = 10 ** random.uniform(-0.5, 0.5, n)
    levels = means * random.gamma(1 / dispersions, dispersions, (n, p))
    return named(random.poisson(levels * sizes[:, None])), sizes


def logged(n=60, p=80, seed=0):
    random = np.random.default_rng(seed)
    return named(random.normal(random.uniform(4, 12, p), random.uniform(0.2, 1, p), (n, p)))


def named(values):
    n, p = values.shape
    return pd.DataFrame(values, [f"s{row}" for row in range(n)], [f"g{column}" for column in range(p)])


def one_sided(share=0.25, fold=8, n=6, p=20_000, seed=0):
    """Counts in which the first genes rise in the later samples, and each sample's true size."""
    random = np.random.default_rng(seed)
    levels = 60 * random.lognormal(0, 2, p) * random.gamma(10, 0.1, (n, p))
    levels[n // 2 :, : int(share * p)] *= fold
    sizes = random.uniform(0.7, 1.4, n) * levels[0].sum() / levels.sum(axis=1)
    return named(random.poisson(levels * sizes[:, None])), sizes
