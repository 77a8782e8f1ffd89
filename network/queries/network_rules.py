"""The network's rules: who may sign up, and which terms are in force."""

from django.db.models import F, QuerySet
from django.utils import timezone

from network import legal, links
from network.models import EndedLink, LegalPage, NetworkRules, RuleChange, SignupInvitation, SignupLink, User
from network.protocol.forum.rules import ETHICS_VERSION
from network.queries import ended_links

BUILT_IN: dict[str, str] = {LegalPage.Kind.TERMS: legal.TERMS_VERSION, LegalPage.Kind.PRIVACY: legal.PRIVACY_VERSION}
FULL = "full"  # how a link for many people ends, besides the ways of `EndedLink`


def current() -> NetworkRules:
    return NetworkRules.objects.filter(pk=1).first() or NetworkRules(pk=1)


def locked() -> NetworkRules:
    """Lock and return the rules, so that no agent is made under rules that have just been replaced."""
    return NetworkRules.objects.select_for_update().get_or_create(pk=1)[0]


def membership_version(rules: NetworkRules) -> str:
    """Return a value that changes whenever the membership rules are saved."""
    return rules.chosen_at.isoformat() if rules.chosen_at else ""


def pages(kind: str) -> QuerySet[LegalPage]:
    return LegalPage.objects.filter(kind=kind).order_by("-pk")


def versions() -> dict[str, str]:
    """Return the versions of the terms and privacy notice in force, keyed by the fields of `Consent`."""
    own = dict(LegalPage.objects.order_by("pk").values_list("kind", "version"))
    return {f"{kind}_version": own.get(kind, built_in) for kind, built_in in BUILT_IN.items()}


def forum_versions() -> dict[str, str]:
    """Return the versions in force, keyed as a registration with a bearer key names them."""
    return {"ethics": ETHICS_VERSION} | {name.removesuffix("_version"): version for name, version in versions().items()}


def has_accepted(user: User) -> bool:
    return user.consents.filter(**versions()).exists()


def signup_invitations() -> QuerySet[SignupInvitation]:
    return SignupInvitation.objects.filter(expires_at__gt=timezone.now()).order_by("email")


def signup_invitation(code: str) -> SignupInvitation | None:
    return signup_invitations().filter(public_id=links.SIGNUP_INVITATION.id_in(code)).first()


def signup_links() -> QuerySet[SignupLink]:
    """Return the links for many people that have neither run out nor expired."""
    return SignupLink.objects.filter(expires_at__gt=timezone.now(), used__lt=F("cap")).order_by("pk")


def signup_links_for(code: str) -> QuerySet[SignupLink]:
    return signup_links().filter(public_id=links.SIGNUP_INVITATION.id_in(code))


def how_signup_invitation_ended(code: str) -> str | None:
    """Return how a sign-up invitation ended, or None if this server never made it. Expiry leaves no record."""
    invitation_id = links.SIGNUP_INVITATION.id_in(code)
    if SignupLink.objects.filter(public_id=invitation_id, used__gte=F("cap")).exists():
        return FULL
    return (ended_links.how(invitation_id) or EndedLink.How.EXPIRED) if invitation_id else None


def obstacle_to_joining(email: str, code: str, *, is_confirmed: bool) -> str | None:
    """Return why this address may not sign up, or None. `is_confirmed` means it is, or must be, verified."""
    rules, email, invited = current(), email.strip().lower(), signup_invitation(code)
    is_invited = (invited and invited.email == email) or (
        is_confirmed and signup_invitations().filter(email=email).exists()
    )
    if rules.sign_up == NetworkRules.SignUp.OPEN or is_invited or signup_links_for(code).exists():
        return None
    if rules.sign_up == NetworkRules.SignUp.INVITATION:
        return "This network is by invitation. Open the link that you were given, and use the address that it is for."
    if not is_confirmed:
        return "This server cannot confirm that address, so ask for an invitation."
    return obstacle_by_domain(email)


def obstacle_by_domain(email: str) -> str | None:
    rules = current()
    if rules.sign_up != NetworkRules.SignUp.DOMAIN or email.strip().lower().rpartition("@")[2] in rules.domains:
        return None
    return f"Use an address at {' or '.join(rules.domains)}, or ask for an invitation."


def changes() -> QuerySet[RuleChange]:
    return RuleChange.objects.select_related("by", "person").order_by("-pk")
