"""Serial ports and UDP sockets, read without waiting."""

from __future__ import annotations

import os
import socket
import sys
import time
from contextlib import suppress

from vhuman.support.errors import InputError, log

if sys.platform == "win32":
    _FAULTS = (OSError, ValueError)
else:
    import termios

    _FAULTS = (OSError, ValueError, termios.error)  # pyserial lets the last through when a port vanishes

_RETRY = 0.5  # seconds between tries to open a port again
_MOST_DATAGRAMS = 4000  # in one call, so that a flood cannot stall the caller


class SerialLink:
    """Eight data bits, no parity, one stop bit. A cable that is pulled out may be put back."""

    def __init__(self, port: str, baud: int) -> None:
        try:
            import serial
        except ImportError:
            raise InputError('serial gloves need pyserial. In the clone, run: pip install ".[devices]"') from None
        self._retry_at = 0.0
        try:
            self._port = serial.Serial(port, baud, timeout=0, write_timeout=0.02, exclusive=True)
        except _FAULTS as error:
            number = getattr(error, "errno", None)
            fix = (
                "Check the cable, that you may use the port (on Linux, the group dialout) and that nothing else does. "
                "`python -m serial.tools.list_ports` lists the ports."
            )
            raise InputError(f"cannot open it ({os.strerror(number) if number else error}). {fix}", port) from None

    def receive(self) -> list[bytes]:
        if not self._port.is_open and time.monotonic() > self._retry_at:
            self._retry_at = time.monotonic() + _RETRY
            with suppress(*_FAULTS):
                self._port.open()
        if self._port.is_open:
            try:
                return [self._port.read(65536)]
            except _FAULTS:
                log.warning("%s: the connection is lost. Plug it in again to go on.", self._port.port)
                self.close()
        return []

    def send(self, data: bytes) -> None:
        if data and self._port.is_open:
            try:
                self._port.write(data)
            except _FAULTS:  # it is unplugged, which `receive` will find; or it never reads, and the buffer is full
                with suppress(*_FAULTS):
                    self._port.reset_output_buffer()

    def close(self) -> None:
        with suppress(*_FAULTS):
            self._port.close()


class UdpLink:
    """Only listens."""

    def __init__(self, host: str, port: int) -> None:
        self._socket = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
        try:
            self._socket.bind((host, port))
        except (OSError, TypeError) as error:
            self._socket.close()
            cause = getattr(error, "strerror", error)
            fix = "Give an address of this machine, and a port that no other program uses."
            raise InputError(f"cannot listen there ({cause}). {fix}", f"{host}:{port}") from None
        self._socket.setblocking(False)
        with suppress(OSError):
            self._socket.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1 << 20)

    def receive(self) -> list[bytes]:
        datagrams: list[bytes] = []
        with suppress(OSError):
            while len(datagrams) < _MOST_DATAGRAMS:
                datagrams.append(self._socket.recv(65536))
        return datagrams

    def send(self, data: bytes) -> None:
        pass

    def close(self) -> None:
        self._socket.close()
