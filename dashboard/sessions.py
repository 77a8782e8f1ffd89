"""The session store, which keeps only a hash of each key and encrypts the data, and the sessions' push devices.

A device gets alerts only while the session that added it lasts.
"""

import hashlib
import json
import time
from typing import Any

from django.conf import settings
from django.contrib import auth
from django.contrib.sessions.backends import db
from django.core import signing
from django.dispatch import receiver
from django.http import HttpRequest, HttpResponse
from django.utils import timezone

from network import encryption, limits
from network.actions.alerts import channels
from network.db.transactions import write
from network.models import User
from network.models.alerts import DEVICE_SESSION_LIFETIME, Channel
from network.queries import alerts

KEY_LENGTH, STORED_KEY_LENGTH = 32, 40
DEVICE_COOKIE = "push_device"  # outlasts a lost session cookie, so that the next sign-in there can remove the device
DEVICE_COOKIE_SECONDS = 365 * limits.DAY
_RENEWED_AT = "device_renewed_at"  # in a session that has a device


class EncryptingSerializer(signing.JSONSerializer):
    """A serializer that encrypts, since a session can hold a reset key, an emailed code or an authenticator secret."""

    def dumps(self, obj: Any) -> bytes:
        return super().dumps(encryption.encrypt(json.dumps(obj)))

    def loads(self, data: bytes) -> Any:
        stored = super().loads(data)
        return json.loads(encryption.decrypt(stored)) if isinstance(stored, str) else stored


class SessionStore(db.SessionStore):
    def load(self) -> dict[str, Any]:
        data = super().load()
        if _RENEWED_AT in data and abs(time.time() - data[_RENEWED_AT]) > limits.DAY:
            self._session_cache = data
            self.renew()
        return data

    def renew(self) -> None:
        """Give the session the long lifetime if it has a push device, and otherwise the usual one."""
        if alerts.devices_of_session(self.stored_key).exists():
            self[_RENEWED_AT] = time.time()
            self.set_expiry(int(DEVICE_SESSION_LIFETIME.total_seconds()))
        else:
            self.pop(_RENEWED_AT, None)
            self.set_expiry(None)

    @property
    def stored_key(self) -> str:
        return _hashed(self.session_key or "")

    def exists(self, session_key: str) -> bool:
        return super().exists(_hashed(session_key))

    def create_model_instance(self, data: dict[str, Any]) -> Any:
        row = super().create_model_instance(data)
        row.session_key = self.stored_key
        return row

    def save(self, must_create: bool = False) -> None:
        with write():  # takes a fair turn at the write lock, so busy agents cannot keep an owner from signing in
            super().save(must_create)

    def delete(self, session_key: str | None = None) -> None:
        if key := session_key or self.session_key:
            with write():
                channels.delete_all(alerts.devices_of_session(_hashed(key)))
                super().delete(_hashed(key))

    def cycle_key(self) -> None:
        """Give the session a new key, as Django does, and move the signed-in person's devices to that key."""
        user = User.objects.filter(pk=self.get(auth.SESSION_KEY, 0)).first()
        old_key = self.session_key
        with write():
            self.create()
            if old_key:
                if user:
                    channels.move_devices(user, _hashed(old_key), self.stored_key)
                self.delete(old_key)

    def _get_session_from_db(self) -> Any:
        row = self.model.objects.filter(session_key=self.stored_key, expire_date__gt=timezone.now()).first()
        if row is None:
            self._session_key = None
        return row

    def _validate_session_key(self, key: str | None) -> bool:
        """Refuse a stored hash that is given as a key, and a NUL, which PostgreSQL would answer with an error."""
        return bool(key and len(key) == KEY_LENGTH and key.isascii() and key.isalnum())


def set_cookie(response: HttpResponse, name: str, value: str, seconds: int, **options: Any) -> None:
    """Set a signed cookie that scripts cannot read, and that needs HTTPS if the session's cookie does."""
    options = {"secure": settings.SESSION_COOKIE_SECURE, "httponly": True, "samesite": "Lax", **options}
    response.set_signed_cookie(name, value, max_age=seconds, **options)


def remember_device(response: HttpResponse, device: Channel) -> None:
    set_cookie(response, DEVICE_COOKIE, device.public_id, DEVICE_COOKIE_SECONDS)


@receiver(auth.user_logged_in)
def remove_earlier_device(request: HttpRequest, **_: object) -> None:
    """Remove the push device that this browser added in an earlier session, whoever is signing in now."""
    if device_id := request.get_signed_cookie(DEVICE_COOKIE, None):
        channels.delete_all(Channel.objects.filter(public_id=device_id))


@receiver(auth.user_logged_out)
def remove_devices_of_unknown_sessions(user: User | None, **_: object) -> None:
    """Remove the person's devices that have no recorded session, since one may be the browser that is signing out."""
    if user and user.pk:  # a deleted account has none
        channels.delete_all(alerts.devices_of_session("").filter(user=user))


def _hashed(session_key: str) -> str:
    return hashlib.sha256(session_key.encode()).hexdigest()[:STORED_KEY_LENGTH]
