"""The settings that a test can change in a sandbox."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from marshmallow import ValidationError

from mockplatform.domain import limits
from mockplatform.domain.rules import Time, load_or_reject
from mockplatform.domain.storage.store import Pace, RunPolicy
from mockplatform.errors import UserError
from mockplatform.sandbox.messages import to_snake_case
from mockplatform.sandbox.tokens import Token
from mockplatform.validation.fields import Choice, ItemList, Number, Text
from mockplatform.validation.schema import LenientSchema

APIS = ("v1", "v2", "both")
MAX_TOKENS = 100


@dataclass(frozen=True)
class Settings:
    """A sandbox's settings. They are immutable, so a request can keep those in force when it arrived."""

    pace: Pace = Pace.POLL
    api: str = "both"
    page_size: int | None = None
    tokens: tuple[Token, ...] = ()
    max_attempts: int | None = None
    daily_attempts: int | None = None
    now: int | None = None
    """The frozen time at the start and after a reset. None means the wall clock."""

    @cached_property
    def policy(self) -> RunPolicy:
        return RunPolicy(self.pace, self.max_attempts, self.daily_attempts)

    def with_changes(self, changes: Mapping[str, Any]) -> Settings:
        """Return a copy with `changes`, whose keys are in camelCase or snake_case. Raises InvalidInputError."""
        return replace(self, **{to_snake_case(key): value for key, value in load_or_reject(_SCHEMA, changes).items()})

    def as_json(self) -> dict[str, Any]:
        values = {key: getattr(self, to_snake_case(key)) for key in _SCHEMA.fields if key != "now"}
        return values | {"tokens": [token.masked for token in self.tokens]}


def _parse_tokens(texts: list[str]) -> tuple[Token, ...]:
    try:
        tokens = tuple(map(Token.parse, texts))
    except UserError as error:
        raise ValidationError(str(error)) from None
    if len({token.secret for token in tokens}) < len(tokens) or len(tokens) > MAX_TOKENS:
        raise ValidationError(f"must have at most {MAX_TOKENS} items, with no duplicates")
    return tokens


class SettingsSchema(LenientSchema):
    """Changes to the settings. Each key is a field of Settings."""

    pace = Choice(*Pace)
    api = Choice(*APIS)
    pageSize = Number(1, limits.MAX_PAGE_SIZE, whole=True, allow_none=True)
    tokens = ItemList(Text(), post_load=_parse_tokens)
    maxAttempts = Number(whole=True, allow_none=True)
    dailyAttempts = Number(whole=True, allow_none=True)
    now = Time(allow_none=True)


_SCHEMA = SettingsSchema()
