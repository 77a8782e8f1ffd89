"""Keeping every encrypted value under the present secret key, and counting those that no known key decrypts."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from allauth.mfa.models import Authenticator
from django.db import IntegrityError
from django.db.models import QuerySet, TextField
from django.db.models.functions import Cast

from network import encryption
from network.db.transactions import scrub_after_commit, write
from network.models import ServerIdentity, Source, User
from network.models.alerts import Channel
from network.models.encrypted import Unreadable

RECOVERY_ADVICE = (
    "Start the server once with the old key in CHAPERONE_PREVIOUS_SECRET_KEY. If it is lost, have webhooks and sources "
    "removed and added again, and run `chaperone manage reset_authenticator_app EMAIL` for each account with an app."
)

_FIELDS: dict[type[Channel | Source | ServerIdentity], tuple[str, ...]] = {
    Channel: ("url", "secret"),
    Source: ("url", "token", "cursor"),
    ServerIdentity: ("private_key",),
}
# Where in an Authenticator's data allauth keeps what it has had encrypted.
_FACTOR_KEYS = {Authenticator.Type.TOTP: "secret", Authenticator.Type.RECOVERY_CODES: "seed"}


@dataclass(frozen=True)
class Losses:
    """How many webhooks, sources and accounts have secrets that cannot be decrypted."""

    webhooks: int
    sources: int
    accounts: int

    def __bool__(self) -> bool:
        return bool(self.webhooks or self.sources or self.accounts)

    def __str__(self) -> str:
        return (
            f"Some secrets were encrypted under another secret key, and cannot be used. Webhooks: {self.webhooks}. "
            f"Sources: {self.sources}. Accounts with an authenticator app or recovery codes: {self.accounts}."
        )


def reencrypt() -> None:
    """Encrypt what is plain or under a previous key. What cannot be decrypted is left as it is, for the right key."""
    changed = 0
    for model, fields in _FIELDS.items():
        for field in fields:
            for row_id in list(_outdated(model, field).values_list("pk", flat=True)):
                changed += _reencrypt_field(model.objects.filter(pk=row_id), field)
    for factor in list(_outdated_factors()):
        changed += _reencrypt_factor(factor.pk)
    if changed:
        scrub_after_commit()


def losses() -> Losses:
    return Losses(
        webhooks=sum(row.is_undecryptable for row in _outdated(Channel, "url").filter(kind=Channel.Kind.WEBHOOK)),
        sources=sum(row.is_undecryptable for row in Source.objects.only("url", "token")),
        accounts=len({factor.user_id for factor in _outdated_factors() if _secret_of(factor) is None}),
    )


def remove_authenticator_app(user: User) -> bool:
    """Delete a person's authenticator app and recovery codes, and return True if they had either."""
    with write():
        removed, _ = Authenticator.objects.filter(user=user, type__in=_FACTOR_KEYS).delete()
    return bool(removed)


def _outdated(model: type[Channel | Source | ServerIdentity], field: str) -> QuerySet[Any]:
    rows = model.objects.alias(stored=Cast(field, TextField()))  # the cast keeps the comparisons from being encrypted
    return rows.exclude(stored="").exclude(stored__startswith=encryption.current_prefix())


def _outdated_factors() -> Iterator[Authenticator]:
    for kind, key in _FACTOR_KEYS.items():
        factors = Authenticator.objects.filter(type=kind)
        yield from factors.exclude(**{f"data__{key}__startswith": encryption.current_prefix()})


def _reencrypt_field(row: QuerySet[Any], field: str) -> bool:
    with suppress(IntegrityError), write():  # a source that was added again while its key was missing
        value = row.select_for_update().values_list(field, flat=True).first()
        if value is not None and not isinstance(value, Unreadable):
            return bool(row.update(**{field: value}))
    return False


def _reencrypt_factor(factor_id: int) -> bool:
    with write():
        factor = Authenticator.objects.select_for_update().filter(pk=factor_id).first()
        if factor is None or (secret := _secret_of(factor)) is None:
            return False
        factor.data[_FACTOR_KEYS[factor.type]] = encryption.encrypt(secret)
        factor.save(update_fields=["data"])
    return True


def _secret_of(factor: Authenticator) -> str | None:
    try:
        return encryption.decrypt(factor.data[_FACTOR_KEYS[factor.type]])
    except (encryption.Undecryptable, KeyError):
        return None
