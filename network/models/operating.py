from django.db import models


class SetupLink(models.Model):
    """Makes the first administrator. Every start without one prints another, and using any ends them all."""

    digest = models.CharField(max_length=64, primary_key=True)
    expires_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"setup link until {self.expires_at}"


class ExtractorStatus(models.Model):
    """One row: how the extraction model has been doing."""

    succeeded_at = models.DateTimeField(null=True)
    failed_at = models.DateTimeField(null=True)
    error = models.TextField(blank=True, help_text="Of its last failure.")
    failing_since = models.DateTimeField(null=True)
    resting_until = models.DateTimeField(null=True, help_text="It is not asked before then.")
    told_at = models.DateTimeField(null=True, help_text="When the administrators were last sent an email about it.")

    def __str__(self) -> str:
        return "failing" if self.failing_since else "working"
