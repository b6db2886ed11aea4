"""POST /api/solve: the pipeline's arguments as JSON in, and its result as JSON out."""

import json
from typing import Any

from pydantic import BaseModel, ConfigDict, ValidationError
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from .solvers import Solver

MAX_BODY_BYTES = 200_000  # room for the longest text, working and phrases, with every character escaped


class _Arguments(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid")

    text: str
    work: str | None = None
    top_k: int | None = None
    explanations: dict[str, list[str | None]] | None = None


def _json(content: Any, status: int = 200) -> Response:
    return Response(json.dumps(content), status, media_type="application/json")


def solve_route(solve: Solver) -> Route:
    async def answer(request: Request) -> Response:
        body = b""
        async for chunk in request.stream():
            body += chunk
            if len(body) > MAX_BODY_BYTES:
                return _json({"error": f"a request may have {MAX_BODY_BYTES:,} bytes"}, 413)
        try:
            options = _Arguments.model_validate_json(body).model_dump(exclude_none=True)
            return _json(await run_in_threadpool(solve, options.pop("text"), **options))
        except ValidationError as error:
            faults = (f"{'.'.join(map(str, each['loc'])) or 'the body'}: {each['msg']}" for each in error.errors())
            return _json({"error": "; ".join(faults)}, 400)
        except ValueError as error:
            return _json({"error": str(error)}, 400)

    return Route("/api/solve", answer, methods=["POST"])
