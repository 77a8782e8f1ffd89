"""Messages that wait on an agent's own machine for an owner's approval."""

from django.db import models

from network.models.decisions import Decision
from network.models.messages import Message


class ConnectorDraft(models.Model):
    """What the server knows of a message that a connector keeps, because of a personal detail in it.

    The decision names the recipient and the thread. Approving it allows one message that matches all of this.
    """

    decision = models.OneToOneField(Decision, models.CASCADE, primary_key=True, related_name="draft")
    masked_text = models.TextField(help_text="The message, with its personal details partly masked.")
    text_hash = models.CharField(max_length=64, help_text="Of a salt and the whole text. The connector keeps the salt.")
    kind = models.CharField(max_length=16, choices=Message.Kind)
    message = models.OneToOneField(Message, models.PROTECT, null=True, related_name="+", help_text="Once it is sent.")
