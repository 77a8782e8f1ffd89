from django.contrib.sessions.backends import db

from network.transactions import write


class SessionStore(db.SessionStore):
    def save(self, must_create: bool = False) -> None:
        with write():  # for its fair turn, so that busy agents cannot keep an owner from signing in
            super().save(must_create)

    def delete(self, session_key: str | None = None) -> None:
        with write():
            super().delete(session_key)

    def _validate_session_key(self, key: str | None) -> bool:
        """A cookie can spell a NUL, which PostgreSQL would answer with an error."""
        return bool(key and len(key) >= 8 and key.isalnum())
