"""Bearer tokens and their scopes."""

from dataclasses import dataclass, field
from hmac import compare_digest

from mockplatform.domain.storage.store import DEV_USER
from mockplatform.errors import UserError
from mockplatform.masking import MASK

PLATFORM_SCOPES = ("read", "create", "update", "delete", "invoke")
SCOPES = (*PLATFORM_SCOPES, "control", "apikey")
SANDBOX_PREFIX = "mpsb_"


@dataclass(frozen=True)
class Caller:
    user: str
    scopes: frozenset[str]
    token_number: int | None = None
    """The 1-based index of their token among the configured tokens."""


DEFAULT_CALLER = Caller(DEV_USER, frozenset((*PLATFORM_SCOPES, "control")))


@dataclass(frozen=True)
class Token:
    secret: str = field(repr=False)
    scopes: frozenset[str]

    @classmethod
    def parse(cls, text: str) -> Token:
        """Parse `TOKEN` or `TOKEN:read,create`. Errors never quote `text`, since any part of it may be the secret."""
        secret, colon, scope_list = text.rpartition(":") if ":" in text else (text, "", "")
        scopes = frozenset(filter(None, (scope.strip().lower() for scope in scope_list.split(","))))
        if not scopes <= set(SCOPES):
            raise UserError(f"What follows a token's last colon must be scopes: {', '.join(SCOPES)}.")
        if not secret or not all("!" <= char <= "~" for char in secret) or secret.startswith(SANDBOX_PREFIX):
            raise UserError(f"A token must be ASCII without spaces, not empty, and not start with {SANDBOX_PREFIX}.")
        if scopes == {"apikey"}:
            scopes |= set(PLATFORM_SCOPES)
        return cls(secret, scopes if colon else DEFAULT_CALLER.scopes)

    @property
    def masked(self) -> str:
        return f"{MASK}:{','.join(scope for scope in SCOPES if scope in self.scopes)}"


def parse_bearer_token(authorization: str) -> str | None:
    scheme, _, secret = authorization.partition(" ")
    return (secret.strip() or None) if scheme.lower() == "bearer" else None


def find_caller(secret: str | None, tokens: tuple[Token, ...]) -> Caller | None:
    """Return the caller who has `secret`, or None. If `tokens` is empty, every request is authenticated.

    The first token belongs to the platform's development user, and each other token to a separate user.
    """
    if not tokens:
        return DEFAULT_CALLER
    for number, token in enumerate(tokens, 1):
        if secret and secret.isascii() and compare_digest(secret, token.secret):
            return Caller(DEV_USER if number == 1 else f"user{number}@dev.local", token.scopes, number)
    return None
