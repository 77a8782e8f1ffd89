"""Changes to audit entries after they were written."""

from network.models import Action, AuditEntry

_NAMING_A_PERSON = (Action.INVITED, Action.UNINVITED, Action.ROLE_CHANGED, Action.REMOVED)


def forget_email(email: str) -> None:
    """Take an address out of other owners' audit trails, for an account that is being deleted."""
    for entry in AuditEntry.objects.filter(action__in=_NAMING_A_PERSON, detail__email=email):
        entry.detail["email"] = ""
        entry.save(update_fields=["detail"])
