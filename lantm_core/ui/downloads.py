"""On a shared server, a download's address serves only the visitor who asked for the file."""

import hashlib
import threading

from cachetools import TTLCache
from starlette.datastructures import MutableHeaders
from starlette.middleware.base import RequestResponseEndpoint
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response

_SECONDS_VALID = 600
_REFUSAL = "This download is somebody else's, or has expired. Press its button in the app again."

# Streamlit makes up the address after it has the file, so a file is known by its content.
_granted: TTLCache[tuple[str, bytes], bool] = TTLCache(100_000, _SECONDS_VALID)
_lock = threading.Lock()


def grant(key: str, data: bytes) -> None:
    """Let the visitor with `key` fetch `data`."""
    entry = key, hashlib.sha256(data).digest()
    with _lock:
        _granted[entry] = True


async def guarded(request: Request, call_next: RequestResponseEndpoint, key: str) -> Response:
    """The answer to a request for one of Streamlit's media files."""
    headers = MutableHeaders(scope=request.scope)
    del headers["accept-encoding"], headers["range"]  # only the whole, plain file can be checked
    response = await call_next(request)
    if not response.headers.get("content-disposition", "").startswith("attachment"):
        return response  # such as the logo
    data = b"".join([part async for part in response.body_iterator])  # type: ignore[attr-defined]
    entry = key, hashlib.sha256(data).digest()
    with _lock:
        if entry not in _granted:
            return PlainTextResponse(_REFUSAL, 403)
    return Response(data, headers={**response.headers, "cache-control": "no-store"})
