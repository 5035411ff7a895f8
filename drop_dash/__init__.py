"""See where a question-answering model fails, why, and whether the next one is really better.

These names are the public interface. Every module of the package is internal.
"""

from drop_dash.analysis.comparison import Comparison, compare
from drop_dash.model.problems import InputError
from drop_dash.model.run import Run
from drop_dash.model.version import VERSION
from drop_dash.pipeline.load import load

__version__ = VERSION
__all__ = ["Comparison", "InputError", "Run", "__version__", "compare", "load"]
