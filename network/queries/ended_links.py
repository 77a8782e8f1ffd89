"""How setup links and sign-up invitations ended."""

from network.models import EndedLink


def how(key: str) -> str | None:
    """Return whether a link was used, withdrawn or expired, or None if no end is on record."""
    return EndedLink.objects.filter(key=key).values_list("how", flat=True).first()
