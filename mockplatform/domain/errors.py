"""The errors with which the platform rejects a request. Each API version maps them to a status and a body."""

from typing import Self

from mockplatform.errors import UserError


class PlatformError(UserError):
    """A rejected request. `details` maps each invalid field to its error messages."""

    def __init__(self, message: str, details: dict[str, list[str]] | None = None) -> None:
        super().__init__(message)
        self.details = details or {}

    @classmethod
    def from_details(cls, details: dict[str, list[str]]) -> Self:
        """Build an error whose message joins the messages in `details`."""
        return cls("; ".join(f"{key} {message}" for key, messages in details.items() for message in messages), details)


class MalformedInputError(PlatformError):
    """Input that cannot be decoded into the expected types."""

    @staticmethod
    def from_parameter(name: str, message: str) -> MalformedParameterError:
        return MalformedParameterError.from_details({name: [message]})


class MalformedParameterError(MalformedInputError):
    """A malformed value in the path or the query."""


class UnknownFieldError(MalformedInputError):
    """A body key that the route does not define."""


class NotMultipartError(MalformedInputError):
    """A body whose Content-Type is not multipart/form-data, on an upload route."""


class PayloadTooLargeError(MalformedInputError):
    """A body that exceeds the size limit and was not read."""


class InvalidInputError(PlatformError):
    """Well-formed input that fails validation."""

    @classmethod
    def from_field(cls, field: str, message: str) -> InvalidInputError:
        return cls.from_details({field: [message]})


class NotFoundError(PlatformError):
    def __init__(self, resource: str, key: str) -> None:
        super().__init__(f"{resource} not found: {key}")


class ConflictError(PlatformError):
    """A duplicate name, or a run that is already active."""


class BusinessRuleError(PlatformError):
    """A violation of the platform's business rule that `code` identifies."""

    def __init__(self, code: str, message: str, field: str | None = None) -> None:
        super().__init__(f"{code}: {message}", {field: [message]} if field else None)
        self.code = code


class RateLimitError(PlatformError):
    """An exhausted quota, which resets after `retry_after` seconds."""

    def __init__(self, message: str, retry_after: int) -> None:
        super().__init__(message)
        self.retry_after = retry_after


class NotMockedError(PlatformError):
    def __init__(self, feature: str) -> None:
        super().__init__(f"mockplatform does not mock {feature}. The real platform may accept this request.")


class MockLimitError(PlatformError):
    """A request that exceeds a limit of the mock, which the real platform does not have."""
