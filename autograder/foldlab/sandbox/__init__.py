"""Runs a notebook's statements and answers calls. Evidence leaves here; verdicts never enter."""
