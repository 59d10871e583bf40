"""Errors whose message is one line, fit to show to the user."""


class FeedspiderError(Exception):
    """The job failed."""

    exit_status = 1


class WrongCall(FeedspiderError):
    """An argument, a setting or an input file cannot be used."""

    exit_status = 2


class StoreDown(FeedspiderError):
    """Redis cannot be reached, or takes no writes. It may come back."""


class StoreFull(StoreDown):
    """There is no memory or no disk left."""
