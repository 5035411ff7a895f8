"""Caches that speed up one load, and are emptied after it so that they do not keep its text alive."""

from collections.abc import Callable
from functools import _lru_cache_wrapper, lru_cache
from typing import Any, TypeVar

T = TypeVar("T")
_CACHES: list["_lru_cache_wrapper[Any]"] = []


def load_cache(size: int) -> Callable[[Callable[..., T]], "_lru_cache_wrapper[T]"]:
    def cached(function: Callable[..., T]) -> "_lru_cache_wrapper[T]":
        _CACHES.append(wrapper := lru_cache(maxsize=size)(function))
        return wrapper

    return cached


def clear_load_caches() -> None:
    for cache in _CACHES:
        cache.cache_clear()
