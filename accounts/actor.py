from dataclasses import dataclass
from uuid import UUID

from accounts.models import Person, Token
from core.exceptions import Forbidden


@dataclass(frozen=True)
class Actor:
    """Who is asking: a person, signed in or through one of their tokens. Every action and query takes one."""

    person: Person
    token: Token | None = None

    @property
    def project_id(self) -> UUID | None:
        """Return the id of the project that the token is tied to, if any."""
        return self.token.project_id if self.token else None

    @property
    def app(self) -> str:
        """Return the name of the calling app. It is empty on the site's own pages."""
        return self.token.name if self.token else ""

    def require_whole_account(self) -> None:
        if self.project_id:
            raise Forbidden("This token is tied to one project, and works only inside it.")
