"""Inspect's logs. An .eval file arrives as the JSON document that it stands for."""
