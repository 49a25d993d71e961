"""What one server process holds for all of its visitors."""

import asyncio
import ipaddress
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import cache
from pathlib import Path

import platformdirs
import streamlit as st
from pydantic import Field, PositiveInt
from pydantic_settings import BaseSettings, SettingsConfigDict
from starlette.middleware import Middleware
from starlette.middleware.base import BaseHTTPMiddleware, RequestResponseEndpoint
from starlette.requests import Request
from starlette.responses import Response

from lantm_core.jobs.dispatcher import Dispatcher
from lantm_core.project import visitors
from lantm_core.ui import downloads

SHELL = Path(__file__).with_name("shell.py")
KEY_COOKIE = "lantm_key"
_SECONDS_BETWEEN_EXPIRIES = 3600


class ServerSettings(BaseSettings):
    """`lantm app` passes its flags as these environment variables."""

    model_config = SettingsConfigDict(env_prefix="LANTM_")

    workspace: Path = Field(default_factory=lambda: platformdirs.user_data_path("lantm"))
    shared: bool = False
    workers: PositiveInt = 2


def is_loopback(address: str | None) -> bool:
    try:
        return address == "localhost" or ipaddress.ip_address(address or "").is_loopback
    except ValueError:
        return False


def is_shared() -> bool:
    """Whether other people can reach this server, so that each needs a private workspace."""
    return ServerSettings().shared or not is_loopback(st.get_option("server.address"))


@cache
def dispatcher() -> Dispatcher:
    return Dispatcher(ServerSettings().workers, one_each=is_shared())


async def _give_key(request: Request, call_next: RequestResponseEndpoint) -> Response:
    """On a shared server, each page load gives or renews the visitor's key."""
    response = await call_next(request)
    if "text/html" in request.headers.get("accept", "") and is_shared():
        key = request.cookies.get(KEY_COOKIE, "")
        response.set_cookie(
            KEY_COOKIE,
            key if visitors.is_key(key) else visitors.new_key(),
            max_age=400 * visitors.SECONDS_A_DAY,  # the longest that browsers allow
            path=f"/{st.get_option('server.baseUrlPath').strip('/')}",
            httponly=True,
            secure="https" in (request.url.scheme, request.headers.get("x-forwarded-proto")),
        )
        response.headers["cache-control"] = "no-store"
    return response


async def _guard_downloads(request: Request, call_next: RequestResponseEndpoint) -> Response:
    if "/media/" in request.url.path and is_shared():
        return await downloads.guarded(request, call_next, request.cookies.get(KEY_COOKIE, ""))
    return await call_next(request)


MIDDLEWARE = [Middleware(BaseHTTPMiddleware, dispatch=one) for one in (_give_key, _guard_downloads)]


@asynccontextmanager
async def lifespan(app: st.App) -> AsyncIterator[None]:
    dispatcher().warm_up()
    expiry = asyncio.create_task(_expire_visitors())
    try:
        yield
    finally:
        expiry.cancel()
        dispatcher().close()


async def _expire_visitors() -> None:
    while is_shared():
        root = ServerSettings().workspace.resolve()
        await asyncio.to_thread(visitors.expire_visitors, root, dispatcher().busy_folders())
        await asyncio.sleep(_SECONDS_BETWEEN_EXPIRIES)
