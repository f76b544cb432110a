"""Sign-in sessions that a copy of the database can neither read nor take over.

Django stores a session under the very id that its cookie holds. Here a row has only a hash of that id, and its data
is encrypted with a key made from it.
"""

import base64
from typing import Any

from cryptography.fernet import Fernet, InvalidToken
from django.contrib.sessions.backends import db
from django.utils import timezone
from django.utils.crypto import salted_hmac


def _row_key(session_key: str | None) -> str:
    return salted_hmac("session row", session_key or "", algorithm="sha256").hexdigest()[:40]


class SessionStore(db.SessionStore):
    def _fernet(self) -> Fernet:
        key = salted_hmac("session data", self.session_key or "", algorithm="sha256").digest()
        return Fernet(base64.urlsafe_b64encode(key))

    def load(self) -> dict[str, Any]:
        rows = self.model.objects.filter(pk=_row_key(self.session_key), expire_date__gt=timezone.now())
        try:
            return self.decode(self._fernet().decrypt(rows.get().session_data.encode()).decode())
        except (self.model.DoesNotExist, InvalidToken):
            self._session_key = None
            return {}

    def create_model_instance(self, data: dict[str, Any]) -> Any:
        row = super().create_model_instance(data)
        row.session_key = _row_key(row.session_key)
        row.session_data = self._fernet().encrypt(row.session_data.encode()).decode()
        return row

    def exists(self, session_key: str) -> bool:
        return super().exists(_row_key(session_key))

    def delete(self, session_key: str | None = None) -> None:
        if session_key := session_key or self.session_key:
            super().delete(_row_key(session_key))
