"""The refusals that a person gets at the dashboard. The agents' are in `network.protocol.errors`."""

from network.protocol import errors


class NotAllowed(errors.Refusal):
    status, code = 403, "not_allowed"


class CannotDecide(errors.Refusal):
    """A refusal of an owner's decision. The message is a sentence for that owner."""

    status, code = 409, "cannot_decide"


class ChangedMeanwhile(CannotDecide):
    """A form was opened before someone else's change, and saving it would overwrite that change."""


class AlreadyDecided(CannotDecide):
    message = "That was already settled, so nothing changed."
