"""The HTTP status of each error, for the API, the control routes and the pages."""

from collections.abc import Mapping

from mockplatform.domain import errors
from mockplatform.errors import UserError
from mockplatform.seeds.diagnostics import SeedError

Statuses = Mapping[type[UserError] | str, int]
"""HTTP statuses by exception class or by business rule code."""

_STATUSES: Statuses = {
    errors.PayloadTooLargeError: 413,
    errors.MalformedInputError: 400,
    errors.NotFoundError: 404,
    errors.ConflictError: 409,
    errors.RateLimitError: 429,
    errors.NotMockedError: 501,
    errors.MockLimitError: 507,
    UserError: 422,
}


def get_http_status(error: UserError, overrides: Statuses | None = None) -> int:
    """Return the status for the error's code, or else for its nearest class. `overrides` take precedence."""
    if isinstance(error, SeedError) and all(problem.conflict for problem in error.problems):
        return _STATUSES[errors.ConflictError]
    statuses = {**_STATUSES, **(overrides or {})}
    return next(statuses[kind] for kind in (getattr(error, "code", ""), *type(error).__mro__) if kind in statuses)
