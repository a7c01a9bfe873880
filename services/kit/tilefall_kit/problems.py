"""Refusals, as RFC 9457 problem documents with a stable code."""

from http import HTTPStatus
from typing import Any

from tilefall_kit.jsons import Json


class Problem(Exception):
    """Raise it anywhere under a route: the transaction rolls back and the caller gets it."""

    def __init__(self, status: int, code: str, detail: str, **extra: Any) -> None:
        super().__init__(detail)
        self.status = status
        self.code = code
        self.detail = detail
        self.extra = extra

    @classmethod
    def from_json(cls, document: Json) -> "Problem":
        return cls(**{key: value for key, value in document.items() if key not in _DERIVED})

    @property
    def temporary(self) -> bool:
        """Whether the same request may succeed later without anything else changing."""
        return self.status == 429 or self.status >= 500

    def as_json(self) -> Json:
        return {
            "type": "about:blank",
            "title": HTTPStatus(self.status).phrase,
            "status": self.status,
            "code": self.code,
            "detail": self.detail,
            **self.extra,
        }


_DERIVED = ("type", "title")


class Unavailable(Problem):
    """Something that we depend on did not answer. The call may or may not have taken effect."""

    def __init__(self, what: str) -> None:
        super().__init__(503, "unavailable", f"{what} is not answering. Try again shortly.")


def not_found(what: str) -> Problem:
    return Problem(404, "not_found", f"There is no such {what}.")


def invalid_field(pointer: str, detail: str) -> Problem:
    return invalid_fields([(pointer, detail)])


def invalid_fields(errors: list[tuple[str, str]]) -> Problem:
    pointer, detail = errors[0]
    return Problem(
        422,
        "invalid_request",
        f"{pointer or 'The body'}: {detail}",
        errors=[{"pointer": pointer, "detail": detail} for pointer, detail in errors[:50]],
    )
