from network.models import EndedLink


def how(key: str) -> str | None:
    """Whether a link was used, withdrawn or expired; None if no end is on record."""
    return EndedLink.objects.filter(key=key).values_list("how", flat=True).first()
