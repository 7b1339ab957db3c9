"""A stateless HTTP server for the page and its actions."""

import errno
import socket
from collections.abc import Sequence
from typing import Any

import anyio
import uvicorn
from starlette.applications import Starlette
from starlette.requests import ClientDisconnect, Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route
from starlette.types import ASGIApp

from wayout._core.errors import InputError, LimitError, WayoutError
from wayout.lab.contenders import Contender
from wayout.lab.web import wire
from wayout.lab.web.actions import Message, actions_for, offer, opening_message
from wayout.lab.web.guard import Guard
from wayout.lab.web.page import STATIC

MAX_BODY_BYTES = 40 << 20
MAX_CONCURRENT_ACTIONS = 4  # Further requests wait, which bounds memory use.

_MEDIA_TYPES = {"html": "text/html", "css": "text/css", "js": "text/javascript"}
_BINARY = "application/octet-stream"


def make_app(initial_maze: Message, host: str, chosen: Sequence[Contender] = ()) -> ASGIApp:
    """The ASGI application. `initial_maze` and `chosen` are what the page shows first."""
    offered, semaphore = offer(chosen), anyio.Semaphore(MAX_CONCURRENT_ACTIONS)
    actions, packed_maze = (
        actions_for(offered),
        wire.pack(opening_message(initial_maze, offered, chosen)),
    )
    static = {file.name: file.read_bytes() for file in STATIC.iterdir() if file.is_file()}

    async def get_file(request: Request) -> Response:
        name = request.path_params.get("name", "index.html")
        if name not in static:
            return PlainTextResponse("there is no such page; the lab is at /", 404)
        return Response(static[name], media_type=_MEDIA_TYPES.get(name.rpartition(".")[2]))

    async def get_initial_maze(request: Request) -> Response:
        return Response(packed_maze, media_type=_BINARY)

    async def act(request: Request) -> Response:
        if (action := actions.get(request.path_params["action"])) is None:
            return PlainTextResponse(
                f"there is no such action; there are {', '.join(actions)}", 404
            )
        try:
            body = await _body_of(request)
            async with semaphore:
                reply = await anyio.to_thread.run_sync(lambda: wire.pack(action(wire.unpack(body))))
        except WayoutError as error:
            words = str(error).encode(errors="replace")
            return PlainTextResponse(words, 413 if isinstance(error, LimitError) else 400)
        except MemoryError:
            return PlainTextResponse("this needs more memory than the machine has", 413)
        except ClientDisconnect:
            return Response(status_code=400)
        return Response(reply, media_type=_BINARY)

    routes = [
        Route("/", get_file),
        Route("/{name}", get_file),
        Route("/api/opening", get_initial_maze),
        Route("/api/{action}", act, methods=["POST"]),
    ]
    return Guard(Starlette(routes=routes), host)


async def _body_of(request: Request) -> bytes:
    too_large = LimitError(
        f"the lab takes at most {MAX_BODY_BYTES >> 20} MB at once; use wayout solve"
    )
    claimed = request.headers.get("content-length", "0")
    if not claimed.isdecimal() or len(claimed) > 18 or int(claimed) > MAX_BODY_BYTES:
        raise too_large
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > MAX_BODY_BYTES:
            raise too_large
    return bytes(body)


def listen(host: str, port: int) -> tuple[socket.socket, str]:
    """A listening socket and its URL. Port 0 selects any free port."""
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family)
    except (OSError, OverflowError, TypeError) as error:
        if getattr(error, "errno", None) == errno.EADDRINUSE:
            raise InputError(
                f"port {port} is in use; choose another with --port, or --port 0 for any"
            ) from None
        raise InputError(f"cannot listen on {host}, port {port}: {error}") from None
    name = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return listener, f"http://{f'[{name}]' if ':' in name else name}:{listener.getsockname()[1]}/"


def server_for(app: ASGIApp) -> uvicorn.Server:
    quiet: dict[str, Any] = {"log_level": "warning", "access_log": False, "server_header": False}
    config = uvicorn.Config(
        app, ws="none", lifespan="off", proxy_headers=False, timeout_graceful_shutdown=1, **quiet
    )
    return uvicorn.Server(config)
