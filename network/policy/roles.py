"""What a person may do for an agent, by their role in its team."""

from enum import StrEnum, auto

from network.models import Mode, Role, User
from network.policy.refusals import NotAllowed


class Permission(StrEnum):
    """The levels of access that a person's role can give to an agent."""

    READ = auto()
    DECIDE = auto()  # and pause
    OWN = auto()  # resume, grant, write, and change its card, team, budgets or keys


PERMISSIONS = {
    Role.OWNER: set(Permission),
    Role.APPROVER: {Permission.READ, Permission.DECIDE},
    Role.VIEWER: {Permission.READ},
}


def has_permission(role: str, permission: str) -> bool:
    return permission in PERMISSIONS[Role(role)]


def roles_with(permission: Permission) -> list[Role]:
    return [role for role in Role if has_permission(role, permission)]


def require_permission(role: str, permission: Permission) -> None:
    if not has_permission(role, permission):
        who = "owner" if permission is Permission.OWN else "owner or an approver"
        raise NotAllowed(f"Only the agent's {who} can do that, and you are its {role}.")


def require_may_decide_for(user: User, role: str) -> None:
    """Refuse a suspended person who would act through someone else's agent. They can still pause it."""
    if user.is_suspended and role != Role.OWNER:
        raise NotAllowed("Your account is suspended, so you cannot decide for another owner's agent.")


def permission_to_set(mode: Mode) -> Permission:
    return Permission.DECIDE if mode == Mode.PAUSED else Permission.OWN
