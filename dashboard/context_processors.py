"""The `frame` variable: what the layout of every page shows. A query runs only if the template uses it."""

from functools import cached_property

from django.conf import settings
from django.http import HttpRequest

from dashboard.request import owner_of
from network import chain, policy
from network.models import Agent, ModerationEvent, NetworkRules, Role
from network.queries import agents, crowds, decisions, hosted, moderation, network_rules, peers, staff


class Frame:
    def __init__(self, request: HttpRequest) -> None:
        self._request = request
        self.public_url, self.sends_email = settings.PUBLIC_URL, settings.EMAIL_ENABLED
        self.demo_password = settings.DEMO_PASSWORD
        self.has_a2a = settings.A2A
        self.has_extractor = bool(settings.EXTRACT_URL)
        self.hosted_by = hosted.provider()
        self.has_wallets = bool(settings.WALLET)
        self.oidc_name = settings.OIDC_NAME

    @cached_property
    def wallet_options(self) -> str:
        """Return the options for a `chaperone-mcp wallet` command. An old item can show one while wallets are off."""
        name = chain.current().name if self.has_wallets else "base"
        return f"--wallet --server {self.public_url}" + ("" if name == "base" else f" --chain {name}")

    @cached_property
    def agents(self) -> list[Agent]:
        return list(agents.for_user(owner_of(self._request)))

    @cached_property
    def has_links(self) -> bool:
        return peers.linked().exists()

    @cached_property
    def can_pause_any(self) -> bool:
        running = (agent for agent in self.agents if not agent.is_paused)
        return any(policy.has_permission(agent.role, policy.Permission.DECIDE) for agent in running)

    @cached_property
    def extractor_is_failing(self) -> bool:
        is_told = settings.EXTRACT_URL and owner_of(self._request).user.is_administrator
        return bool(is_told and staff.extractor_status().failing_since)

    @cached_property
    def is_sanctioned(self) -> bool:
        own = (agent for agent in self.agents if agent.role == Role.OWNER)
        is_suspended = owner_of(self._request).user.is_suspended
        return is_suspended or any(agent.suspended_at or agent.is_limited or agent.card_is_hidden for agent in own)

    @cached_property
    def unseen_decision(self) -> ModerationEvent | None:
        return moderation.unseen_by(owner_of(self._request).user).first()

    @cached_property
    def network_is_paused(self) -> bool:
        return any(agent.network_is_paused for agent in self.agents)

    @cached_property
    def has_new_terms(self) -> bool:
        return not network_rules.has_accepted(owner_of(self._request).user)

    @cached_property
    def cases(self) -> int:
        return moderation.queue(owner_of(self._request)).count() + crowds.undecided().count()

    @cached_property
    def sign_up(self) -> NetworkRules:
        return network_rules.current()

    @cached_property
    def announcement(self) -> str:
        is_new = owner_of(self._request).user.dismissed_announcement < self.sign_up.announcement_number
        return self.sign_up.announcement if is_new else ""

    @cached_property
    def waiting(self) -> int:
        return decisions.count_waiting(owner_of(self._request))


def frame(request: HttpRequest) -> dict[str, Frame]:
    return {"frame": Frame(request)}
