"""TyDi QA - WANA."""
