"""What is worked out once for the runs in view, and let go of when a run is closed."""

from functools import lru_cache

from drop_dash.analysis.comparison import PairedRuns
from drop_dash.model.load_cache import clear_load_caches
from drop_dash.model.problems import InputError, Log
from drop_dash.model.run import ScoredRun
from drop_dash.pipeline.pairing import pair_rows
from drop_dash.ui.question_browser import close_listings

paired_runs = lru_cache(maxsize=8)(PairedRuns)


@lru_cache(maxsize=20_000)
def can_pair(a: ScoredRun, b: ScoredRun) -> bool:
    try:
        return bool(a.metrics and b.metrics and pair_rows(a, b, Log()))
    except InputError:
        return False


def clear_caches() -> None:
    paired_runs.cache_clear()
    can_pair.cache_clear()
    clear_load_caches()
    close_listings()
