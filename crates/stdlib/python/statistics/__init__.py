"""Averages, spread, relations between two inputs, and distributions."""

from ._averages import (
    fmean,
    geometric_mean,
    harmonic_mean,
    mean,
    median,
    median_grouped,
    median_high,
    median_low,
    mode,
    multimode,
    quantiles,
)
from ._exact import StatisticsError
from ._kernels import kde, kde_random
from ._normal import NormalDist
from ._spread import LinearRegression as LinearRegression
from ._spread import (
    correlation,
    covariance,
    linear_regression,
    pstdev,
    pvariance,
    stdev,
    variance,
)

__all__ = [
    "NormalDist",
    "StatisticsError",
    "correlation",
    "covariance",
    "fmean",
    "geometric_mean",
    "harmonic_mean",
    "kde",
    "kde_random",
    "linear_regression",
    "mean",
    "median",
    "median_grouped",
    "median_high",
    "median_low",
    "mode",
    "multimode",
    "pstdev",
    "pvariance",
    "quantiles",
    "stdev",
    "variance",
]
