# The public names. `__init__.py` reads this list too, and imports each name when it is first used.

from .evolution import state_evolution as state_evolution
from .heat import heat_map as heat_map
from .matrices import adjacency as adjacency
from .networks import network as network
from .pages import gallery as gallery
from .pages import overview as overview
from .pages import save as save
from .values import scores as scores
from .values import spectrum as spectrum
