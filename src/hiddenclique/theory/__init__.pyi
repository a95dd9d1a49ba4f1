# The public names. `__init__.py` reads this list too, and imports each name when it is first used.

from .blocks import block_message_passing_threshold as block_message_passing_threshold
from .blocks import block_signal as block_signal
from .blocks import block_significance_threshold as block_significance_threshold
from .dgp import c_tilde as c_tilde
from .dgp import degree_failure_bound as degree_failure_bound
from .dgp import delta as delta
from .dgp import failure_exponents as failure_exponents
from .dgp import gamma as gamma
from .dgp import optimum as optimum
from .dgp import rho as rho
from .dgp import rho_prime as rho_prime
from .dgp import rounds as rounds
from .dgp import tau as tau
from .regimes import regime as regime
from .spectra import sin_theta_bound as sin_theta_bound
from .spectra import spectral_outlier as spectral_outlier
from .spectra import spectral_overlap as spectral_overlap
from .thresholds import log10_expected_cliques as log10_expected_cliques
from .thresholds import message_passing_threshold as message_passing_threshold
from .thresholds import natural_clique_size as natural_clique_size
from .thresholds import signal as signal
from .thresholds import state_evolution as state_evolution
