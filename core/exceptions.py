"""The errors that actions raise. Pages, the API, the gateway and MCP each turn them into their own kind of response."""

from typing import Any

from django.db import Error as DatabaseFailure


class Refusal(Exception):
    """Nothing was changed. `code` is for programs and `detail` for people."""

    status = 400

    def __init__(self, code: str, detail: str, **extra: Any) -> None:
        super().__init__(code)
        self.code, self.detail, self.extra = code, detail, extra

    def as_dict(self) -> dict[str, Any]:
        return {"code": self.code, "detail": self.detail, **self.extra}


class NotFound(Refusal):
    """The same error covers a missing object and someone else's."""

    status = 404

    def __init__(self, thing: str) -> None:
        super().__init__("not_found", f"There is no such {thing}.")


class Forbidden(Refusal):
    status = 403

    def __init__(self, detail: str, code: str = "forbidden") -> None:
        super().__init__(code, detail)


class Busy(Refusal):
    """The same request may succeed later."""

    def __init__(self, detail: str, status: int = 429) -> None:
        super().__init__("busy", detail)
        self.status = status


class TooLarge(Refusal):
    status = 413

    def __init__(self, detail: str) -> None:
        super().__init__("too_large", detail)


class Unreadable(Exception):
    """Stored data cannot be decrypted: the key is wrong or the data is damaged."""


STORAGE_FAILURES = (DatabaseFailure, Unreadable)


def require_confirmation(typed: str) -> None:
    if typed.strip() != "DELETE":
        raise Refusal("not_confirmed", "Type DELETE, in capitals, to confirm.")
