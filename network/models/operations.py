"""The server's own state: its rules, its legal pages, and the health of its background work."""

from datetime import timedelta

from django.db import models
from django.utils import timezone

from network.models.accounts import User
from network.models.base import PublicModel, public_id_field


class SetupLink(models.Model):
    """A link that makes the first administrator. Each start without one prints another, and using any ends them all."""

    digest = models.CharField(max_length=64, primary_key=True)
    expires_at = models.DateTimeField()


class ExtractorStatus(models.Model):
    """The recent successes and failures of the extraction model, in a single row."""

    succeeded_at = models.DateTimeField(null=True)
    failed_at = models.DateTimeField(null=True)
    error = models.TextField(blank=True, help_text="Of its last failure.")
    failing_since = models.DateTimeField(null=True)
    resting_until = models.DateTimeField(null=True, help_text="It is not asked before then.")
    told_at = models.DateTimeField(null=True, help_text="When the administrators were last sent an email about it.")

    def __str__(self) -> str:
        return "failing" if self.failing_since else "working"


class NetworkRules(models.Model):
    """The administrators' settings for the whole network, in a single row."""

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
    allows_public_cards = models.BooleanField(default=True)
    announcement = models.TextField(blank=True)
    announcement_number = models.PositiveIntegerField(default=0, help_text="Rises with each new one.")
    chosen_at = models.DateTimeField(null=True)
    checklist_is_done = models.BooleanField(default=False)

    class Meta:
        db_table = "network_rules"

    def __str__(self) -> str:
        return "the rules"


class RuleChange(models.Model):
    """A record of one change to the rules or the staff, and of who made it."""

    by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    what = models.CharField(max_length=100)
    person = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.what


class SignupInvitation(PublicModel):
    """An invitation to make an account."""

    public_id = public_id_field("adm")
    email = models.EmailField(unique=True)
    expires_at = models.DateTimeField()
    email_is_due = models.BooleanField(default=False, help_text="A worker is to send the link to that address.")

    class Meta:
        db_table = "network_admission"


class SignupLink(PublicModel):
    """An invitation that several people can use, with any address, up to a number of accounts and a date."""

    public_id = public_id_field("adm")
    cap = models.PositiveIntegerField()
    used = models.PositiveIntegerField(default=0)
    expires_at = models.DateTimeField()


class LegalPage(models.Model):
    """One published version of the operator's own terms or privacy notice. A version is never edited."""

    class Kind(models.TextChoices):
        TERMS = "terms", "Terms of use"
        PRIVACY = "privacy", "Privacy"

    kind = models.CharField(max_length=16, choices=Kind)
    version = models.CharField(max_length=32)
    text = models.TextField()
    at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["kind", "version"], name="one_page_per_version")]


class LastJob(models.Model):
    """The latest job that any worker finished, in a single row."""

    name = models.CharField(max_length=64)
    finished_at = models.DateTimeField()

    def __str__(self) -> str:
        return self.name


class KeyInUse(models.Model):
    """A digest of the server's secret key, in a single row. A process checks its own key against it."""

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
    """A gap between the workers' jobs, from downtime or a clock that was put forward. See `queries.clock`."""

    before = models.DateTimeField()
    after = models.DateTimeField()

    @property
    def length(self) -> timedelta:
        return self.after - self.before
