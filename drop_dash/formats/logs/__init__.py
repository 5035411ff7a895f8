"""The logs of evaluation frameworks, a reader each. docs/logs.md describes them."""
