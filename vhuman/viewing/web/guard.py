"""Who may use the stage. A page from elsewhere can make a browser call on it, so each request is checked."""

from __future__ import annotations

import hmac
import ipaddress
import re
import secrets
import socket
from urllib.parse import urlsplit

from aiohttp import web
from aiohttp.typedefs import Handler


class Guard:
    def __init__(self, host: str | None) -> None:
        """With no host, only loopback's names are answered, and there is no token."""
        self.token = None if host is None else secrets.token_urlsafe(16)
        own = socket.gethostname().lower()
        self._names = {"localhost"} if host is None else {"localhost", host.lower(), own, f"{own}.local"}
        self._cookie = f"vhuman-{secrets.token_hex(4)}"  # cookies ignore ports, and two stages may share a machine

    @web.middleware
    async def check(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        host, origin = request.headers.get("Host", ""), request.headers.get("Origin")
        if not self._is_ours(host):
            raise web.HTTPForbidden(text="This stage does not go by that name. Use the address that it printed.")
        is_foreign = request.headers.get("Sec-Fetch-Site") in ("cross-site", "same-site")
        is_visit = request.method == "GET" and request.headers.get("Sec-Fetch-Dest") == "document"
        has_token = self.token is not None and self._is_token(request.query.get("token"))
        own = _native_origins(host) if has_token else {f"{request.scheme}://{host}".lower()}
        if (origin and origin.lower() not in own) or (is_foreign and not is_visit):
            raise web.HTTPForbidden(text="Pages from other sites may not use this stage. Open its own address.")
        if self.token is None or self._is_token(request.cookies.get(self._cookie)):
            return await handler(request)
        if not has_token:
            raise web.HTTPUnauthorized(text="This stage needs its token. Scan the QR code in its terminal.")
        response = await handler(request)
        if not response.prepared:
            response.set_cookie(self._cookie, self.token, secure=True, httponly=True, samesite="Lax")
        return response

    def _is_token(self, given: str | None) -> bool:
        return hmac.compare_digest((given or "").encode(errors="replace"), str(self.token).encode())

    def _is_ours(self, host: str) -> bool:
        """A foreign name could be made to resolve to this machine. A number cannot."""
        try:
            name = urlsplit(f"//{host}").hostname or ""
            return name in self._names or ipaddress.ip_address(name).is_loopback or self.token is not None
        except ValueError:
            return False


def _native_origins(host: str) -> set[str]:
    """What WebSocket libraries make of the stage's own address. Unreal's libwebsockets says http, even over TLS.

    A page on another port could have such an origin, and the cookie too. So these count only beside the token itself.
    """
    names = {host.lower(), re.sub(r":\d+$", "", host.lower())}
    return {scheme + name for scheme in ("", "http://", "https://", "ws://", "wss://") for name in names}
