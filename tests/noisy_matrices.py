"""Matrices with the features of real ones: mixtures that hold no block, and a few with a block in their corner."""

import numpy as np

SHAPES = (2000, 60), (500, 300), (150, 90), (100, 35), (1000, 20), (1000, 12), (3000, 6)

#: Noise of a given shape. Exponential noise is skewed, and log-normal noise is not centred either.
TAILS = {
    "normal": lambda rng, shape: rng.normal(size=shape),
    "Student": lambda rng, shape: rng.standard_t(3, shape),
    "uniform": lambda rng, shape: rng.uniform(-1.7, 1.7, shape),
    "exponential": lambda rng, shape: rng.exponential(size=shape) - 1,
    "log-normal": lambda rng, shape: rng.lognormal(size=shape),
    "tails by row": lambda rng, shape: rng.standard_t(rng.uniform(2, 10, (shape[0], 1)), shape),
}


def noisy_matrix(seed, shape=None):
    """A matrix of independent cells in which every effect belongs to a whole row or column, and its recipe in words."""
    rng = np.random.default_rng(seed)
    shape = shape or _one_of(rng, SHAPES)
    make = _one_of(rng, [_measurements, _measurements, _counts, _counts, _ones_and_zeros])
    recipe = []
    matrix = make(rng, shape, recipe).astype(float)
    if rng.random() < 0.3:
        odds = np.exp(_effect(rng, shape, "missing", recipe) - 2)
        matrix[rng.random(shape) < odds / (1 + odds)] = np.nan
    if rng.random() < 0.5:
        matrix = matrix.T
        recipe.append("transposed")
    return matrix, f"{shape[0]} × {shape[1]}, {', '.join(recipe)}"


def _one_of(rng, choices):
    return choices[rng.integers(len(choices))]


def _effect(rng, shape, name, recipe, strengths=(0, 0.3, 1)):
    """The sum of a normal effect for each row and one for each column. Either may be absent."""
    of_rows = _one_of(rng, strengths)
    of_columns = _one_of(rng, strengths)
    recipe.append(f"{name} {of_rows}/{of_columns}")
    return rng.normal(0, of_rows, (shape[0], 1)) + rng.normal(0, of_columns, shape[1])


def _measurements(rng, shape, recipe):
    tails = _one_of(rng, list(TAILS))
    recipe.append(tails)
    noise = TAILS[tails](rng, shape)
    levels = _effect(rng, shape, "level", recipe, (0, 0.3, 1, 5))
    scales = np.exp(_effect(rng, shape, "scale", recipe))
    matrix = levels + scales * noise
    finish = _one_of(rng, ["as it is", "as it is", "rounded", "raised to a power"])
    recipe.append(finish)
    if finish == "rounded":
        return matrix.round(1)
    if finish == "raised to a power":
        return 2 ** np.clip(matrix / 2, -200, 200)
    return matrix


def _counts(rng, shape, recipe):
    typical = _one_of(rng, [0.1, 1, 10, 300])
    law = _one_of(rng, ["Poisson", "negative binomial", "dispersion by line"])
    recipe.append(f"{law} about {typical}")
    means = typical * np.exp(_effect(rng, shape, "total", recipe, (0, 0.5, 1)))
    if law != "Poisson":
        dispersions = _one_of(rng, [0.1, 0.5, 2])
        recipe.append(f"dispersion {dispersions}")
        if law == "dispersion by line":
            dispersions = dispersions * np.exp(_effect(rng, shape, "by", recipe, (0, 0.5)))
        means = rng.gamma(1 / dispersions, means * dispersions)
    counts = rng.poisson(means)
    if rng.random() < 0.25:
        recipe.append("extra zeros")
        counts[rng.random(shape) < 0.3] = 0
    if rng.random() < 0.2:
        recipe.append("logarithms")
        return np.log1p(counts)
    return counts


def _ones_and_zeros(rng, shape, recipe):
    typical = _one_of(rng, [0.05, 0.3, 1])
    link = _one_of(rng, ["odds", "rates"])
    recipe.append(f"0/1 by {link} about {typical}")
    rates = typical * np.exp(_effect(rng, shape, "frequency", recipe, (0, 0.5, 1)))
    chances = rates / (1 + rates) if link == "odds" else -np.expm1(-rates)
    return rng.random(shape) < chances


def _totals(rng, shape):
    return rng.lognormal(0, 1, (shape[0], 1)) * rng.lognormal(0, 0.5, shape[1])


#: Particular kinds of matrix without a block, each made from a generator.
KINDS = {
    "rows of unequal scale, columns of unequal level": lambda rng: (
        rng.normal(size=(2000, 60)) * rng.lognormal(size=(2000, 1)) + rng.normal(size=60)
    ),
    "rows of unequal scale in 6 samples": lambda rng: (
        rng.normal(size=(1000, 6)) * rng.choice([1, 1, 1, 5], (1000, 1)) + rng.uniform(0, 10, (1000, 1))
    ),
    "three samples of another level": lambda rng: (
        rng.normal(size=(1000, 40)) * rng.lognormal(size=(1000, 1)) + 2 * (np.arange(40) < 3)
    ),
    "Poisson counts with unequal totals": lambda rng: rng.poisson(5 * _totals(rng, (1000, 60))),
    "negative binomial with 90% zeros": lambda rng: rng.poisson(rng.gamma(0.5, 0.15 * _totals(rng, (1000, 100)))),
    "0/1 with unequal frequencies": lambda rng: (rng.random((500, 200)) < 0.15 * _totals(rng, (500, 200))).astype(int),
}
#: The same for symmetric matrices.
SYMMETRIC_KINDS = {
    "correlations": lambda rng: np.corrcoef(rng.normal(size=(200, 30))),
    "sizes of correlations": lambda rng: abs(np.corrcoef(rng.normal(size=(200, 30)))),
    "their sixth powers": lambda rng: np.corrcoef(rng.normal(size=(200, 60))) ** 6,
    "covariances": lambda rng: np.cov(rng.normal(size=(200, 50)) * rng.lognormal(size=(200, 1))),
    "two levels of lines": lambda rng: (half := rng.normal(5.0 * (np.arange(200) < 40), size=(200, 200))) + half.T,
}


def few_samples(seed, raised, samples, height):
    """1000 genes of unequal level, of which the first 100 are raised in the first `raised` samples."""
    rng = np.random.default_rng(seed)
    matrix = rng.normal(size=(1000, samples)) + rng.uniform(0, 10, (1000, 1))
    matrix[:100, :raised] += height
    return matrix


def raised_counts(seed):
    """Counts with unequal totals, in which the first 40 rows have three times their mean in the first 20 columns."""
    rng = np.random.default_rng(seed)
    means = 5 * _totals(rng, (1000, 100))
    means[:40, :20] *= 3
    return rng.poisson(means)


def small_and_high(seed):
    """100 genes of unequal level in 35 samples, of which the first 16 are raised by 7 in the first 8."""
    rng = np.random.default_rng(seed)
    matrix = rng.normal(size=(100, 35)) + rng.uniform(0, 10, (100, 1))
    matrix[:16, :8] += 7
    return matrix


def correlated_modules(seed, genes=1000, samples=100, size=40, count=5):
    """The correlations of genes, in which each of the first `count` runs of `size` genes shares a signal."""
    rng = np.random.default_rng(seed)
    values = rng.normal(size=(genes, samples))
    values[: size * count] += np.repeat(rng.normal(size=(count, samples)), size, axis=0)
    return np.corrcoef(values)


def share_in_common(block, height, width):
    """The F1 score of a block against the first `height` rows and `width` columns."""
    common = sum(i < height for i in block.row_numbers) + sum(j < width for j in block.column_numbers)
    return 2 * common / (sum(block.shape) + height + width)
