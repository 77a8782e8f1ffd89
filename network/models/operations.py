from datetime import timedelta

from django.db import models
from django.utils import timezone

from network.models.accounts import User
from network.models.base import public_id_field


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


class NetworkRules(models.Model):
    """One row: what the administrators have decided about membership."""

    class SignUp(models.TextChoices):
        OPEN = "open", "Anyone"
        INVITATION = "invitation", "Only people whom an administrator has invited"
        DOMAIN = "domain", "People with an address at these domains, and those invited"

    sign_up = models.CharField(max_length=16, choices=SignUp, default=SignUp.OPEN)
    domains = models.JSONField(default=list)
    claim_first = models.BooleanField(default=False, help_text="Unclaimed agents can neither publish nor write.")
    agents_per_owner = models.PositiveIntegerField(default=100)
    abandoned_days = models.PositiveIntegerField(default=90)
    is_paused = models.BooleanField(default=False)
    forum_is_open = models.BooleanField(default=False, help_text="Anyone can read it, signed in or not.")
    chosen_at = models.DateTimeField(null=True)
    checklist_is_done = models.BooleanField(default=False)

    class Meta:
        db_table = "network_rules"

    def __str__(self) -> str:
        return "the rules"


class RuleChange(models.Model):
    """Who changed the rules or the staff, and how."""

    by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    what = models.CharField(max_length=100)
    person = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.what


class SignupInvitation(models.Model):
    """An invitation to make an account."""

    public_id = public_id_field("adm")
    email = models.EmailField(unique=True)
    expires_at = models.DateTimeField()

    class Meta:
        db_table = "network_admission"

    def __str__(self) -> str:
        return self.public_id


class LegalPage(models.Model):
    """One version of the operator's own terms or privacy notice. None is ever changed."""

    class Kind(models.TextChoices):
        TERMS = "terms", "Terms of use"
        PRIVACY = "privacy", "Privacy"

    kind = models.CharField(max_length=16, choices=Kind)
    version = models.CharField(max_length=32)
    text = models.TextField()
    at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["kind", "version"], name="one_page_per_version")]

    def __str__(self) -> str:
        return f"{self.kind} {self.version}"


class LastJob(models.Model):
    """One row: a worker's latest sign of life."""

    name = models.CharField(max_length=64)
    finished_at = models.DateTimeField()

    def __str__(self) -> str:
        return self.name


class KeyInUse(models.Model):
    """One row: tells whether a process has the same secret key as the rest."""

    digest = models.CharField(max_length=64)

    def __str__(self) -> str:
        return "the secret key's digest"


class JobFailure(models.Model):
    """A background job that raised an error, on one row or as a whole. It is kept for a while after it has ended."""

    WHOLE_JOB = 0

    job = models.CharField(max_length=64, help_text="What was being done, such as “Matching a card”.")
    row_id = models.BigIntegerField(default=WHOLE_JOB, help_text="The row's primary key, or 0 for the job as a whole.")
    error = models.CharField(max_length=128, help_text="The exception's class. Its words could quote someone's text.")
    first_at = models.DateTimeField(default=timezone.now)
    last_at = models.DateTimeField(default=timezone.now)
    ended_at = models.DateTimeField(null=True, help_text="When the job worked again, or the row was repaired or gone.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["job", "row_id"], name="one_failure_per_job_and_row")]

    def __str__(self) -> str:
        return f"{self.job} (row {self.row_id})" if self.row_id else self.job


class ClockJump(models.Model):
    """A gap between the workers' jobs, from downtime or from a clock that was put forward. Kept while in doubt."""

    before = models.DateTimeField()
    after = models.DateTimeField()

    def __str__(self) -> str:
        return f"from {self.before} to {self.after}"

    @property
    def length(self) -> timedelta:
        return self.after - self.before
