"""Where everything in a picture goes.

Graphviz is handed sizes, never text, so the result does not depend on the machine's fonts. Parts that are
not connected are laid out apart and then packed, and the engine is chosen by size, never by the clock.
"""

from skillgraph.output.picture.layout.arrange import lay_out
from skillgraph.output.picture.layout.geometry import Layout, Point, Rect, Route

__all__ = ["Layout", "Point", "Rect", "Route", "lay_out"]
