"""What the theory says: thresholds, the papers' constants, and significance."""

from hiddenclique.theory.blocks import block_message_passing_threshold, block_signal, block_significance_threshold
from hiddenclique.theory.dgp import c_tilde, degree_failure_bound, failure_exponents, optimum, rho, tau
from hiddenclique.theory.regimes import regime
from hiddenclique.theory.spectra import sin_theta_bound, spectral_outlier, spectral_overlap
from hiddenclique.theory.thresholds import (
    log10_expected_cliques,
    message_passing_threshold,
    natural_clique_size,
    signal,
    state_evolution,
)

__all__ = [
    "block_message_passing_threshold",
    "block_signal",
    "block_significance_threshold",
    "c_tilde",
    "degree_failure_bound",
    "failure_exponents",
    "log10_expected_cliques",
    "message_passing_threshold",
    "natural_clique_size",
    "optimum",
    "regime",
    "rho",
    "signal",
    "sin_theta_bound",
    "spectral_outlier",
    "spectral_overlap",
    "state_evolution",
    "tau",
]
