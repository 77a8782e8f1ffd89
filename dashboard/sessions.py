from django.contrib.sessions.backends import db


class SessionStore(db.SessionStore):
    def _validate_session_key(self, key: str | None) -> bool:
        """A cookie can spell a NUL, which PostgreSQL would answer with an error."""
        return bool(key and len(key) >= 8 and key.isalnum())
