"""allauth's adapter for second factors. It encrypts authenticator apps' secrets and the seeds of recovery codes."""

from http import HTTPStatus

from allauth.core.exceptions import ImmediateHttpResponse
from allauth.mfa.adapter import DefaultMFAAdapter
from django.shortcuts import render
from django.utils import timezone

from network import encryption
from network.models import User


class SecondFactorAdapter(DefaultMFAAdapter):  # type: ignore[misc]
    error_messages = DefaultMFAAdapter.error_messages | {"incorrect_code": "That code or passkey was not accepted."}

    def generate_authenticator_name(self, user: User, type: str) -> str:  # noqa: A002
        return f"Passkey of {timezone.now():%Y-%m-%d}"

    def encrypt(self, text: str) -> str:
        return encryption.encrypt(text)

    def decrypt(self, encrypted_text: str) -> str:
        """Decrypt a second factor's secret. If that fails, let nobody in, and show a page that says why."""
        try:
            return encryption.decrypt(encrypted_text)
        except encryption.Undecryptable:
            page = render(self.request, "errors/undecryptable_factor.html", status=HTTPStatus.CONFLICT)
            raise ImmediateHttpResponse(page) from None
