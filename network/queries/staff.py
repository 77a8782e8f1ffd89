"""The staff, and the extraction model's status that they are shown."""

from django.db.models import QuerySet

from network.models import ExtractorStatus, User


def administrators() -> QuerySet[User]:
    return User.objects.filter(staff=User.Staff.ADMINISTRATOR, is_active=True, is_suspended=False)


def members() -> QuerySet[User]:
    return User.objects.exclude(staff="").order_by("staff", "email")


def extractor_status() -> ExtractorStatus:
    return ExtractorStatus.objects.filter(pk=1).first() or ExtractorStatus(pk=1)
