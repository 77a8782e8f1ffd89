"""The allauth adapter that encrypts authenticator apps' secrets and the seeds of recovery codes."""

from http import HTTPStatus

from allauth.core.exceptions import ImmediateHttpResponse
from django.shortcuts import render

from dashboard.accounts import SecondFactorAdapter
from network import encryption


class EncryptingAdapter(SecondFactorAdapter):
    def encrypt(self, text: str) -> str:
        return encryption.encrypt(text)

    def decrypt(self, encrypted_text: str) -> str:
        """Decrypt a second factor's secret. If that fails, let nobody in, and show a page that says why."""
        try:
            return encryption.decrypt(encrypted_text)
        except encryption.Undecryptable:
            page = render(self.request, "errors/undecryptable_factor.html", status=HTTPStatus.CONFLICT)
            raise ImmediateHttpResponse(page) from None
