"""One client's WebSocket, on the server's thread."""

from __future__ import annotations

import asyncio
import math
import socket
from contextlib import suppress

from aiohttp import WSMsgType, web

from ...support.errors import InputError
from .clients import Client
from .messages import MOST_MESSAGE, MOST_RATE, Message, decoded, numbers
from .stage import LiveStage

_HEARTBEAT = 30.0  # seconds of silence before a ping, which must be answered in half that time
_BUFFER = 32_768  # bytes; more would only be stale poses, waiting for a slow client
WINDOW = 16  # poses that may be on their way to a client that sends receipts


class Connection:
    def __init__(self, stage: LiveStage, client: Client, request: web.Request) -> None:
        self.client, self._stage, self._request, self._news = client, stage, request, asyncio.Event()
        self._socket = web.WebSocketResponse(heartbeat=_HEARTBEAT, max_msg_size=MOST_MESSAGE + 1, compress=False)
        self._sent, self._seen = 0, math.inf  # poses

    def nudge(self) -> None:
        self._news.set()
        if self.client.is_behind:
            self.drop()

    def drop(self) -> None:
        if self._request.transport is not None:
            self._request.transport.abort()

    async def serve(self) -> web.StreamResponse:
        try:
            await self._socket.prepare(self._request)
        except ConnectionError:  # it left during the handshake
            return web.Response()
        if (transport := self._request.transport) is not None:
            transport.get_extra_info("socket").setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, _BUFFER)
        writer = asyncio.create_task(self._write())
        try:
            async for frame in self._socket:
                if frame.type in (WSMsgType.TEXT, WSMsgType.BINARY):
                    self._take(frame.data)
                    await asyncio.sleep(0)  # a flood must not keep the others from their poses
        finally:
            writer.cancel()
        return self._socket

    def _take(self, data: str | bytes) -> None:
        if not self.client.may_speak():
            self.client.reply({}, InputError(f"a message was dropped: the limit is {MOST_RATE} a second. Send fewer."))
            self._seen = max(self._seen, self._sent)  # it may have been a receipt
            return
        message: Message = {}
        try:
            message = decoded(data if isinstance(data, str) else data.decode(errors="replace"))
            if message["type"] == "seen":  # a browser takes megabytes off the socket, however far behind its page is
                self._seen = float(numbers(message, "poses"))
                self.client.reply(message, None)
                self.nudge()
            else:
                self.client.inbox.append(message)
        except InputError as error:
            self.client.reply(message, error)

    async def _write(self) -> None:
        """While this waits for a slow client, newer poses take the place of older ones."""
        client, sent = self.client, self._stage.snapshot
        with suppress(ConnectionError):
            while True:
                await self._news.wait()
                self._news.clear()
                snapshot, is_greeted = self._stage.snapshot, client.is_greeted  # what names its models is queued by now
                while client.outbox:
                    await self._socket.send_str(client.outbox.popleft())
                if snapshot is not sent and is_greeted and self._sent < self._seen + WINDOW:
                    self._sent += 1
                    await self._socket.send_str((sent := snapshot).text)
