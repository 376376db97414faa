"""The stage's web server, which has a thread of its own."""

from __future__ import annotations

import asyncio
import errno
import os
import threading
from collections.abc import Iterable
from concurrent.futures import Future
from contextlib import suppress
from itertools import count
from pathlib import Path

import ifaddr
from aiohttp import web
from aiohttp.typedefs import Handler

from ...support.errors import InputError, unknown
from .clients import Client
from .files import HEADERS, STATIC, response_for
from .guard import Guard
from .messages import MOST_CLIENTS, Message
from .sockets import Connection
from .stage import LiveStage

PORT = 8750
_SPARE_PORTS = 20


class Server:
    """Serves within a `with` block, while the caller ticks the stage."""

    def __init__(
        self,
        stage: LiveStage,
        host: str | None = None,
        port: int | None = None,
        certificate: Path | None = None,
        routes: Iterable[web.RouteDef] = (),
    ) -> None:
        """Any host turns on TLS and a token. With no port, it is the first free one from 8750; with 0, any."""
        self.stage, self.port, self.fingerprint = stage, port, ""
        self._host, self._guard, self._tls = host or "127.0.0.1", Guard(host), None
        self.hosts = _addresses(self._host)
        if host is not None:
            from .certificates import from_file, self_signed

            try:
                self._tls, self.fingerprint = (from_file(certificate), "") if certificate else self_signed(self.hosts)
            except UnicodeError:
                raise InputError(f"{host!r} is no host's name. Give this machine's address, or 0.0.0.0.") from None
        elif certificate is not None:
            raise InputError("a certificate is for serving to other machines. Add --host, or leave it out.")
        self._connections: list[Connection] = []
        self._numbers, self._loop, self._is_due = count(1), asyncio.new_event_loop(), False
        self._thread = threading.Thread(target=self._loop.run_forever, name="vhuman-server", daemon=True)
        app = web.Application(middlewares=[self._guard.check, _explaining])
        app.add_routes([*routes, web.get("/ws", self._socket), web.get("/models/{id}.glb", self._model)])
        app.add_routes([web.get("/download/{name}", self._download)])
        app.add_routes([web.get("/{folder:[^/]*}", self._top), web.get("/{folder}/{name:.*}", self._file)])
        app.on_response_prepare.append(_harden)
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.5)

    def __enter__(self) -> Server:
        self._thread.start()
        try:
            asyncio.run_coroutine_threadsafe(self._start(), self._loop).result()
        except BaseException:
            self.__exit__()
            raise
        self.stage.wake = self._wake
        return self

    def __exit__(self, *_: object) -> None:
        self.stage.wake = lambda: None
        asyncio.run_coroutine_threadsafe(self._stop(), self._loop).result()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()
        self.stage.close()

    def url(self, page: str = "", host: str | None = None) -> str:
        """With the token, if there is one."""
        name, token = host or self.hosts[0], self._guard.token
        root = f"http{'s' if token else ''}://{f'[{name}]' if ':' in name else name}:{self.port}/"
        return root + (f"{page}/" if page else "") + (f"?token={token}" if token else "")

    async def _start(self) -> None:
        await self._runner.setup()
        ports = range(PORT, PORT + _SPARE_PORTS) if self.port is None else [self.port]
        for port in ports:
            try:
                await web.TCPSite(self._runner, self._host, port, ssl_context=self._tls).start()
                break
            except OSError as error:
                if error.errno != errno.EADDRINUSE or port == ports[-1]:
                    cause = (
                        os.strerror(error.errno)
                        if error.errno and error.errno > 0
                        else error.strerror or "no such address"
                    )
                    fix = "Choose another --port, or an address of this machine for --host."
                    raise InputError(f"cannot listen on {self._host}, port {port}: {cause}. {fix}") from None
        self.port = self._runner.addresses[0][1]

    async def _stop(self) -> None:
        for connection in self._connections:
            connection.drop()
        await self._runner.cleanup()

    def _wake(self) -> None:
        if self._connections and not self._is_due:
            self._is_due = True
            with suppress(RuntimeError):  # it has just closed
                self._loop.call_soon_threadsafe(self._nudge)

    def _nudge(self) -> None:
        self._is_due = False
        for connection in self._connections:
            connection.nudge()

    async def _socket(self, request: web.Request) -> web.StreamResponse:
        if len(self._connections) >= MOST_CLIENTS:
            raise web.HTTPServiceUnavailable(text=f"The stage has its limit of {MOST_CLIENTS} clients. Close one.")
        connection = Connection(self.stage, Client(next(self._numbers), self._wake), request)
        self._connections.append(connection)
        self.stage.clients = tuple(other.client for other in self._connections)
        try:
            return await connection.serve()
        finally:
            connection.client.is_gone = True
            self._connections.remove(connection)
            self.stage.clients = tuple(other.client for other in self._connections)

    async def _model(self, request: web.Request) -> web.StreamResponse:
        if (model := self.stage.models.get(request.match_info["id"])) is None:
            raise web.HTTPNotFound(text="That model has left the stage.")
        glb = await asyncio.to_thread(lambda: model.glb)
        return web.Response(
            body=glb, content_type="model/gltf-binary", headers={"Cache-Control": "private, max-age=600"}
        )

    async def _download(self, request: web.Request) -> web.StreamResponse:
        def begin() -> Future[Message | None]:
            if (name := request.match_info["name"]) not in self.stage.downloads:
                raise InputError(unknown("download", name[:80], self.stage.downloads))
            return self.stage.aside(self.stage.downloads[name](), lambda data: {"data": data})

        made = await asyncio.wrap_future(await asyncio.wrap_future(self.stage.call(begin)))
        return web.Response(
            body=made["data"], headers={"Content-Disposition": "attachment", "Cache-Control": "no-store"}
        )

    async def _top(self, request: web.Request) -> web.StreamResponse:
        if (name := request.match_info["folder"]) in self.stage.pages:
            raise web.HTTPFound(request.rel_url.with_path(f"/{name}/").with_query(request.query))
        return response_for(None if name else STATIC, "")

    async def _file(self, request: web.Request) -> web.StreamResponse:
        folders = {**self.stage.files, "stage": STATIC}
        return response_for(folders.get(request.match_info["folder"]), request.match_info["name"])


@web.middleware
async def _explaining(request: web.Request, handler: Handler) -> web.StreamResponse:
    try:
        return await handler(request)
    except InputError as error:
        return web.Response(status=400, text=str(error))


async def _harden(request: web.Request, response: web.StreamResponse) -> None:
    response.headers.update(HEADERS)


def _addresses(host: str) -> list[str]:
    """Those by which others reach a host that may stand for all of them, the likeliest first."""
    if host not in ("0.0.0.0", "::"):
        return [host]
    found = [ip.ip for adapter in ifaddr.get_adapters() for ip in adapter.ips if isinstance(ip.ip, str)]
    found.sort(key=lambda address: (address.startswith(("127.", "169.254.")), not address.startswith("192.168.")))
    return found or ["localhost"]
