"""Declares each operation of the API once, for every version that has it."""

from collections.abc import Callable
from dataclasses import dataclass

import flask
from flask.blueprints import BlueprintSetupState

from mockplatform.api.request import ApiRequest
from mockplatform.api.responses import build_item_response
from mockplatform.domain.errors import MalformedInputError
from mockplatform.domain.types.records import Json
from mockplatform.sandbox.messages import Operation, Response
from mockplatform.serialization.serializer import ApiSerializer
from mockplatform.server.context import get_current_context

SERIALIZERS = {version: ApiSerializer(version) for version in ("v2", "v1")}
EVALUATIONS = "/platform/evaluations"
ACTION = "ACTION"
"""A placeholder for the method of an action, which is POST in v1 and PUT in v2."""
ANY_SCOPE = "any"

_SCOPES_BY_METHOD = {"GET": "read", "POST": "create", "PATCH": "update", "DELETE": "delete"}


class ApiBlueprint(flask.Blueprint):
    """A group of the API's operations. Its parent is registered once for each version, under the version's name."""

    def operation[Handler: Callable[..., Response | Json]](
        self,
        method: str | list[str],
        rule: str,
        name: str,
        *,
        scope: str | None = None,
        public: bool = False,
        draft: bool = False,
        reads_one: bool = False,
        version: str | None = None,
        endpoint: str | None = None,
    ) -> Callable[[Handler], Handler]:
        """Declare an operation, as `route` does. The handler takes an ApiRequest, then the path's values in order.

        It returns a response, or the `data` of a 200 response. `name` is the operationId and the default `endpoint`.
        Unless it is `public`, the operation requires `scope`, which defaults to the scope of `method`. In v2 a `draft`
        rejects API keys. `version` restricts the operation to one version. For `reads_one`, see Operation.
        """
        required_scope = None if public else scope or _SCOPES_BY_METHOD[str(method)]

        def add_rule(state: BlueprintSetupState, handler: Handler) -> None:
            is_v2 = state.name_prefix == "v2"
            if version in (None, state.name_prefix):
                methods = [method.replace(ACTION, "PUT" if is_v2 else "POST")] if isinstance(method, str) else method
                operation = Operation(name, state.name_prefix, required_scope, draft and is_v2, reads_one)
                state.add_url_rule(rule, endpoint or name, OperationView(operation, handler), methods=methods)

        def register_handler(handler: Handler) -> Handler:
            self.record(lambda state: add_rule(state, handler))
            return handler

        return register_handler

    def redirect_to_trailing_slash(self, rule: str) -> None:
        """Redirect a GET of `rule` to `rule/`, as Go's router does where a filename may follow."""

        def redirect_request(**values: str) -> Response:
            context = get_current_context()
            return context.build_redirect(f"{context.request.path}/")

        self.add_url_rule(rule, rule, redirect_request)


@dataclass(frozen=True)
class OperationView:
    """The Flask view of one operation in one version. It checks the path, and runs the handler in a transaction."""

    operation: Operation
    handler: Callable[..., Response | Json]

    def __call__(self, **values: str) -> Response:
        context = get_current_context()
        with context.open_transaction(write=context.request.method not in ("GET", "HEAD")) as store:
            request = ApiRequest(context, store, SERIALIZERS[self.operation.version])
            result = self.handler(request, *(_parse_path_value(request, *item) for item in values.items()))
            return build_item_response(result) if isinstance(result, dict) else result


def _parse_path_value(request: ApiRequest, name: str, value: str) -> str:
    if name == "filename" and not value:
        raise MalformedInputError("filename must not be empty", {name: ["must not be empty"]})
    return request.parse_uuid(name, value) if name == "id" or name.endswith("Id") else value
