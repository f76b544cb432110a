from dataclasses import dataclass

from accounts.actor import Actor
from accounts.models import Token
from memory.policy import LanguageModel, Switches, Use
from projects import queries as projects
from projects.models import Project


@dataclass(frozen=True)
class Agent:
    """A caller of MCP. The switches treat it as a chat whose consent was given when its token was made."""

    actor: Actor
    token: Token

    memory_enabled = True
    temporary = False

    def has_consent_for(self, model: LanguageModel) -> bool:
        return self.token.send_outside

    @property
    def model(self) -> LanguageModel:
        return LanguageModel("agent", local=self.token.local)

    @property
    def project(self) -> Project | None:
        return projects.resolve(self.actor, None)

    @property
    def may_write(self) -> bool:
        return self.token.scope != Token.Scope.READ

    def may_read(self) -> bool:
        return Switches.of(self.actor).blocked(Use.SEND, self, self.model) is None
