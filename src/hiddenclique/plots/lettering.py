"""Labels that shrink with their axes. This module imports Matplotlib, so import it only when drawing."""

from typing import Any

from matplotlib.text import Text

from hiddenclique.plots.layout import LEADING, Label

#: In points. Type that is larger than this looks out of place beside the titles.
_LARGEST = 10.0
#: Letters are rounded outward to whole pixels, so the smallest type must leave this many free in its row.
_FREE_PIXELS = 2


class ScaledText(Text):
    """A label whose size is in the units of the data, so that it keeps to its row on axes of any size."""

    def __init__(self, label: Label, colour: str) -> None:
        super().__init__(
            label.x,
            label.y,
            label.text,
            color=colour,
            rotation=90 if label.direction in ("up", "down") else 0,
            rotation_mode="anchor",
            horizontalalignment="left" if label.direction in ("right", "up") else "right",
            verticalalignment="center",
            parse_math=False,
            usetex=False,
        )
        self._size_in_data = label.size
        # The layout of the figure decides the label's size, so the label must not decide the layout.
        self.set_in_layout(False)

    def draw(self, renderer: Any) -> None:
        low, high = self.get_transform().transform([(0, 0), (0, self._size_in_data)])[:, 1]
        full_size = float(high - low)
        pixels = min(full_size, LEADING * full_size - _FREE_PIXELS)
        size = min(_LARGEST, max(1.0, pixels / renderer.points_to_pixels(1)))
        # Setting the size asks for another drawing, which in a window would never end.
        if size != self.get_fontsize():
            self.set_fontsize(size)
        super().draw(renderer)
