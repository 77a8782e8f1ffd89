"""The adapters that fit django-allauth's sign-up and sign-in to Chaperone."""

import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from allauth.account import app_settings
from allauth.account.adapter import DefaultAccountAdapter
from allauth.core.exceptions import ImmediateHttpResponse
from allauth.socialaccount.adapter import DefaultSocialAccountAdapter
from django.conf import settings
from django.contrib import messages
from django.core.exceptions import ValidationError
from django.core.validators import MaxLengthValidator
from django.db import IntegrityError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse

from dashboard.sessions import set_cookie
from network import limits
from network.actions import budgets
from network.actions.agents import claims, registration
from network.actions.moderation import signup_invitations
from network.actors import OwnerActor
from network.digests import digest
from network.models import User
from network.protocol.fields import tidy
from network.queries import network_rules

logger = logging.getLogger(__name__)

# A browser that has signed in before has attempt budgets of its own. Otherwise an agent could use up those of its
# owner's address or account with wrong passwords, and so keep a signed-out owner from Pause.
KNOWN_BROWSER_COOKIE = "known_browser"
KNOWN_BROWSER_SECONDS = 365 * limits.DAY
MAX_EMAIL_LENGTH = 254
SIGNED_IN_AT, SIGNUP_CODE, EMAIL_FAILED = "signed_in_at", "admission", "email_failed"  # keys of the session
_ENTRANCES = ("account_signup", "account_login", "account_reset_password")


class AccountAdapter(DefaultAccountAdapter):  # type: ignore[misc]
    def clean_email(self, email: str) -> str:
        MaxLengthValidator(MAX_EMAIL_LENGTH)(email)
        if not settings.EMAIL_ENABLED and self.request and self.request.path == reverse("account_email"):
            raise ValidationError("This server sends no email, so it cannot confirm a new address.")
        if obstacle := self._obstacle_to(email):
            raise ValidationError(obstacle)
        return email

    def _obstacle_to(self, email: str) -> str | None:
        page = self.request.resolver_match.url_name if self.request and self.request.resolver_match else ""
        if page == "account_signup":
            code = self.request.session.get(SIGNUP_CODE, "")
            return network_rules.obstacle_to_joining(email, code, is_confirmed=settings.EMAIL_ENABLED)
        return network_rules.obstacle_by_domain(email) if page == "account_email" else None

    def save_user(self, request: HttpRequest, user: User, form: Any, commit: bool = True) -> User:
        try:
            with _admitting(request, user, form.cleaned_data["email"], is_confirmed=settings.EMAIL_ENABLED):
                super().save_user(request, user, form)
        except IntegrityError:  # a double click, whose first half won
            messages.info(request, "That account has just been created. Sign in to go on.")
            raise ImmediateHttpResponse(redirect("account_login")) from None
        return user

    def confirm_email(self, request: HttpRequest, email_address: Any) -> bool:
        is_confirmed: bool = super().confirm_email(request, email_address)
        claims.copy_email_status(User.objects.get(pk=email_address.user_id))
        return is_confirmed

    def post_login(self, request: HttpRequest, user: User, **options: Any) -> HttpResponse:
        response: HttpResponse = super().post_login(request, user, **options)
        request.session[SIGNED_IN_AT] = time.time()
        claims.copy_email_status(user)  # single sign-on can confirm an address too
        set_cookie(response, KNOWN_BROWSER_COOKIE, user.email, KNOWN_BROWSER_SECONDS)
        return response

    def get_client_ip(self, request: HttpRequest) -> str:
        """Return what allauth's limits by address count against: the address, or something narrower if it is exempt."""
        address, email = str(super().get_client_ip(request)), request.POST.get("login", "")
        if _is_known(request, email):
            return f"known:{email.strip().lower()}"
        page = request.resolver_match.url_name if request.resolver_match else ""
        if page == "account_signup" and (invitation := _invitation_in_use(request)):
            return f"invited:{digest(address, invitation)}"
        if page in _ENTRANCES and budgets.is_trusted_network(address):
            return f"trusted:{digest(address, (email or request.POST.get('email', '')).strip().lower())}"
        return address

    def _get_login_attempts_cache_key(self, request: HttpRequest, **credentials: Any) -> str:
        key = super()._get_login_attempts_cache_key(request, **credentials)
        return f"{'known' if _is_known(request, credentials.get('email', '')) else 'new'}:{key}"

    def is_safe_url(self, url: str) -> bool:
        with suppress(ValueError):
            return bool(super().is_safe_url(url))
        return False

    def send_mail(self, template_prefix: str, email: str, context: dict[str, Any]) -> None:
        """Send an email. If the person is waiting for it, record any failure in the session for the next page."""
        is_awaited = not context.get("is_notification")
        try:
            super().send_mail(template_prefix, email, {**context, "public_url": settings.PUBLIC_URL})
        except OSError as error:  # SMTP's own errors are among these
            logger.error("Could not send email; check EMAIL_URL. Cause: %s", error)
            if is_awaited:
                self.request.session[EMAIL_FAILED] = True
        else:
            if is_awaited:
                self.request.session.pop(EMAIL_FAILED, None)

    def send_notification_mail(
        self, template_prefix: str, user: User, context: dict[str, Any] | None = None, email: str | None = None
    ) -> None:
        super().send_notification_mail(template_prefix, user, {**(context or {}), "is_notification": True}, email)

    def add_message(
        self, request: HttpRequest, level: int, message_template: str | None = None, *args: Any, **kwargs: Any
    ) -> None:
        """Show allauth's message, unless it only reports a sign-in or sign-out, or an email that in fact failed."""
        if message_template == "account/messages/email_confirmation_sent.txt" and request.session.get(EMAIL_FAILED):
            return
        if message_template not in ("account/messages/logged_in.txt", "account/messages/logged_out.txt"):
            super().add_message(request, level, message_template, *args, **kwargs)


class SingleSignOnAdapter(DefaultSocialAccountAdapter):  # type: ignore[misc]
    def is_open_for_signup(self, request: HttpRequest, sociallogin: Any) -> bool:
        """Allow a new account, or refuse. Joining an existing one by its address would skip its second factor."""
        addresses = [address.email.lower() for address in sociallogin.email_addresses if address.verified]
        if not addresses or sociallogin.user.email.lower() != addresses[0] or len(addresses[0]) > MAX_EMAIL_LENGTH:
            obstacle: str | None = f"{settings.OIDC_NAME} did not give a confirmed email address."
        elif User.objects.filter(email=addresses[0]).exists():
            obstacle = "That address has an account here already. Sign in with its password."
        else:
            code = request.session.get(SIGNUP_CODE, "")
            obstacle = network_rules.obstacle_to_joining(addresses[0], code, is_confirmed=True)
        if obstacle:
            messages.error(request, obstacle)
            raise ImmediateHttpResponse(redirect("account_login"))
        return True

    def save_user(self, request: HttpRequest, sociallogin: Any, form: Any = None) -> User:
        sociallogin.user.email = sociallogin.user.email.lower()
        with _admitting(request, sociallogin.user, sociallogin.user.email, is_confirmed=True):
            user: User = super().save_user(request, sociallogin, form)
        return user

    def on_authentication_error(self, request: HttpRequest, *args: Any, **kwargs: Any) -> None:
        messages.error(request, f"Signing in with {settings.OIDC_NAME} did not work. Try again.")
        raise ImmediateHttpResponse(redirect("account_login"))


@contextmanager
def _admitting(request: HttpRequest, user: User, email: str, *, is_confirmed: bool) -> Iterator[None]:
    """Wrap the saving of a new account. A place on a shared link is taken first, so that its cap holds in a race."""
    code = request.session.get(SIGNUP_CODE, "")
    came_by_link = bool(code) and signup_invitations.take_place(code)
    if not came_by_link and (obstacle := network_rules.obstacle_to_joining(email, code, is_confirmed=is_confirmed)):
        messages.error(request, obstacle)
        raise ImmediateHttpResponse(redirect("account_login"))
    try:
        yield
    except IntegrityError:
        if came_by_link:
            signup_invitations.give_place_back(code)
        raise
    registration.record_owner_consent(OwnerActor(user))
    signup_invitations.welcome(user, came_by_link=came_by_link)


def _invitation_in_use(request: HttpRequest) -> str:
    """Return a name for the invitation of the person who is signing up, or nothing. A link's changes with each use."""
    code, email = request.session.get(SIGNUP_CODE, ""), tidy(request.POST.get("email", "")).strip().lower()
    if link := network_rules.signup_links_for(code).first():
        return f"{link.public_id}:{link.used}"
    if invitation := network_rules.signup_invitation(code):
        return invitation.public_id
    return digest(email) if network_rules.signup_invitations().filter(email=email).exists() else ""


def has_just_signed_in(request: HttpRequest) -> bool:
    return bool(0 <= time.time() - request.session.get(SIGNED_IN_AT, 0) < app_settings.REAUTHENTICATION_TIMEOUT)


def _is_known(request: HttpRequest, email: str) -> bool:
    return request.get_signed_cookie(KNOWN_BROWSER_COOKIE, None, max_age=KNOWN_BROWSER_SECONDS) == email.strip().lower()
