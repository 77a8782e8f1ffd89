"""Background jobs that have failed, for the console, the metrics and the jobs themselves."""

from django.db.models import F, QuerySet

from network.models.operations import JobFailure


def ongoing() -> QuerySet[JobFailure]:
    return JobFailure.objects.filter(ended_at=None)


def recent() -> QuerySet[JobFailure]:
    """Return the ongoing failures and then the ended ones, latest first."""
    return JobFailure.objects.order_by(F("ended_at").desc(nulls_first=True), "-last_at")


def of_rows(job: str) -> QuerySet[JobFailure]:
    """Return a job's ongoing failures on single rows."""
    return ongoing().filter(job=job).exclude(row_id=JobFailure.WHOLE_JOB)
