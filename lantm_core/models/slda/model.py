"""Where the descriptions find `fit` and `transform`."""

from lantm_core.models.slda.fitting import fit
from lantm_core.models.slda.inference import transform

__all__ = ["fit", "transform"]
