"""One client's WebSocket, on the server's thread."""

from __future__ import annotations

import asyncio
import socket
from contextlib import suppress

from aiohttp import WSMsgType, web

from ...support.errors import InputError
from .clients import Client
from .messages import MOST_MESSAGE, MOST_RATE, decoded
from .stage import LiveStage

_HEARTBEAT = 30.0  # seconds of silence before a ping, which must be answered in half that time
_BUFFER = 32_768  # bytes; more would only be stale poses, waiting for a slow client


class Connection:
    def __init__(self, stage: LiveStage, client: Client, request: web.Request) -> None:
        self.client, self._stage, self._request, self._news = client, stage, request, asyncio.Event()
        self._socket = web.WebSocketResponse(heartbeat=_HEARTBEAT, max_msg_size=MOST_MESSAGE + 1, compress=False)

    def nudge(self) -> None:
        self._news.set()
        if self.client.is_behind:
            self.drop()

    def drop(self) -> None:
        if self._request.transport is not None:
            self._request.transport.abort()

    async def serve(self) -> web.WebSocketResponse:
        await self._socket.prepare(self._request)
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
            return
        try:
            self.client.inbox.append(decoded(data if isinstance(data, str) else data.decode(errors="replace")))
        except InputError as error:
            self.client.reply({}, error)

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
                if snapshot is not sent and is_greeted:
                    await self._socket.send_str((sent := snapshot).text)
