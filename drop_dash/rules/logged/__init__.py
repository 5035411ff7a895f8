"""The scores that an evaluation framework logged for each question."""
