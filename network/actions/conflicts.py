from network.policy import CannotDecide


class ChangedMeanwhile(CannotDecide):
    """A form was opened before someone else's change, which it would overwrite. The message says what changed."""
