"""Middleware that protects the lab from cross-site requests and DNS rebinding."""

import ipaddress
import re
import socket

from starlette.datastructures import Headers
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_HEADERS = [
    (
        b"content-security-policy",
        b"default-src 'self'; img-src 'self' data:; frame-ancestors 'none'",
    ),
    (b"x-content-type-options", b"nosniff"),
    (b"cross-origin-resource-policy", b"same-origin"),
    (b"cache-control", b"no-cache"),
]


def is_loopback(host: str) -> bool:
    address = _as_address(host)
    return host == "localhost" or (address is not None and address.is_loopback)


def _as_address(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(host)
    except ValueError:
        return None


class Guard:
    """Rejects a request whose Host is not this server, or whose Origin differs from its Host."""

    def __init__(self, app: ASGIApp, bound_to: str) -> None:
        self._app = app
        self._bound_to = bound_to.lower()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message.get("headers", ()), *_HEADERS]
            await send(message)

        app = self._app
        if scope["type"] == "http" and (reason := self._refusal_reason(Headers(scope=scope))):
            app = PlainTextResponse(reason, 403)
        await app(scope, receive, send_with_headers)

    def _refusal_reason(self, headers: Headers) -> str | None:
        host = headers.get("host", "").lower()
        match = re.fullmatch(r"(?:\[([\da-f:.]+)\]|([^:]+))(?::\d+)?", host)
        if match is None or not self._is_allowed_host(match[1] or match[2]):
            return "this Host is not the lab's; open the address that wayout serve printed"
        if headers.get("origin", f"http://{host}").lower() != f"http://{host}":
            return "this Origin is not the lab's; only its own page may use it"
        return None

    def _is_allowed_host(self, name: str) -> bool:
        if is_loopback(name) or is_loopback(self._bound_to):
            return is_loopback(name)
        # DNS rebinding needs a host name, so any IP address is safe to allow.
        return _as_address(name) is not None or name in (
            self._bound_to,
            socket.gethostname().lower(),
        )
