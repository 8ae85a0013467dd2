"""Defines the one exception that is shown as a message instead of a traceback."""


class SweepError(Exception):
    """Reports something that the user can put right."""
