"""The operations of openapi.yaml, and response validation against them. The file is read at first use."""

import re
from collections.abc import Iterator, Mapping
from functools import cache

import yaml

from mockplatform.bundled import OPENAPI
from mockplatform.contract.schemas import PROVENANCE, Node, Schema, Violation, format_value, resolve_reference
from mockplatform.json_codec import MAX_DEPTH, decode_json

JSON = "application/json"
_METHODS = ("get", "post", "put", "patch", "delete")


@cache
def load_document() -> Node:
    """Return the parsed file. The value is shared, so callers must not mutate it."""
    parsed: Node = yaml.load(OPENAPI.read_bytes(), yaml.CSafeLoader)
    return parsed


def parse_media_type(content_type: str | None) -> str:
    return (content_type or "").partition(";")[0].strip().lower()


class SpecMessage:
    """The specification of a request body, or of the response for one status."""

    def __init__(self, node: Node, provenance: str) -> None:
        node = resolve_reference(load_document(), node)
        self.provenance: str = node.get(PROVENANCE, provenance)
        self.required: bool = node.get("required", False)
        self.headers = {
            name: resolve_reference(load_document(), header) for name, header in node.get("headers", {}).items()
        }
        self.content = {
            media: Schema(load_document(), entry.get("schema", {}), self.provenance)
            for media, entry in node.get("content", {}).items()
        }

    def validate_body(self, content_type: str | None, body: bytes | None) -> Iterator[Violation]:
        """Yield the violations in `content_type` and `body`. If `body` is None, only `content_type` is validated."""
        media = parse_media_type(content_type)
        if not self.content:
            if body:
                yield Violation("body", "none", f"{len(body)} bytes", self.provenance)
        elif media not in self.content:
            if "*/*" not in self.content:
                yield Violation("Content-Type", " or ".join(self.content), format_value(content_type), self.provenance)
        elif media == JSON and body is not None:
            try:
                value = decode_json(body)
            except ValueError:
                expected = f"JSON with at most {MAX_DEPTH} levels of nesting"
                yield Violation("body", expected, format_value(body[:200].decode(errors="replace")), self.provenance)
            else:
                yield from self.content[media].validate_value(value)


class SpecOperation:
    """An operation of openapi.yaml: a method and a path template. `name` is the `operationId` without its version."""

    def __init__(self, method: str, path: str, item: Node) -> None:
        node = item[method]
        self.method = method.upper()
        self.path = path
        self.operation_id: str = node["operationId"]
        self.name = self.operation_id.removesuffix("V2")
        self.provenance: str = node[PROVENANCE]
        self.tag: str = node["tags"][0]
        self.draft: bool = node.get("x-draft", False)
        self.body = SpecMessage(node["requestBody"], self.provenance) if "requestBody" in node else None
        self.responses = {status: SpecMessage(entry, self.provenance) for status, entry in node["responses"].items()}
        self.parameters: dict[str, dict[str, Schema]] = {"path": {}, "query": {}}
        for reference in (*item.get("parameters", []), *node.get("parameters", [])):
            parameter = resolve_reference(load_document(), reference)
            schema = Schema(load_document(), parameter["schema"], self.provenance)
            self.parameters[parameter["in"]][parameter["name"]] = schema
        # {filename} matches the rest of the path, including slashes.
        pattern = re.sub(r"\{(\w+)\}", r"(?P<\1>[^/]+)", path.replace("{filename}", "(?P<filename>.*)"))
        self.pattern = re.compile(pattern, re.DOTALL)

    def validate_response(self, status: int, headers: Mapping[str, str], body: bytes | None) -> list[Violation]:
        """Return every violation in a response, including extra fields."""
        message = self.responses.get(str(status)) or self.responses.get(f"{status // 100}XX")
        if message is None:
            return [Violation("status", f"one of {', '.join(self.responses)}", str(status), self.provenance)]
        headers = {name.lower(): value for name, value in headers.items()}
        violations = list(message.validate_body(headers.get("content-type"), body))
        for name, header in message.headers.items():
            value = headers.get(name.lower())
            if header.get("required") and not (value and re.search(header["schema"].get("pattern", ""), value)):
                violations.append(Violation(name, header["description"].rstrip("."), format_value(value), "source"))
        return violations


@cache
def list_operations() -> tuple[SpecOperation, ...]:
    paths = load_document()["paths"].items()
    return tuple(SpecOperation(method, path, item) for path, item in paths for method in item if method in _METHODS)


def find_operation(method: str, path: str) -> SpecOperation | None:
    """Return the operation for a request. HEAD counts as GET. A path with `//` is redirected, so it has none."""
    if "//" in path:
        return None
    method = "GET" if method.upper() == "HEAD" else method.upper()
    matches = (
        operation for operation in list_operations() if operation.method == method and operation.pattern.fullmatch(path)
    )
    return next(matches, None)


def validate_response(
    method: str, path: str, status: int, headers: Mapping[str, str], body: bytes, *, strict: bool
) -> list[Violation]:
    """Return a response's violations, or [] if `path` has no operation. Extra fields count only if `strict`."""
    if (operation := find_operation(method, path)) is None:
        return []
    violations = operation.validate_response(status, headers, None if method.upper() == "HEAD" else body)
    return [violation for violation in violations if strict or not violation.is_extension]
