"""Opening devices by the names that the command line gives them, such as `cyberglove:COM3` or `vmc:39539`."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path

from vhuman.body.hanim import SIDE_WORDS
from vhuman.support.errors import InputError, unknown

from ..recording.file_device import FileDevice
from ..recording.sources import read_recording
from .calibration import Calibration
from .cyberglove import CyberGlove
from .device import Decoder, Device, Linked
from .hand_input import HandInput, Wiring
from .links import SerialLink, UdpLink
from .mouse import MouseHands
from .opengloves import OpenGloves
from .vmc import Vmc
from .xr import XrHands

MOUSE = "mouse"
_SERIAL: dict[str, Callable[[], Decoder]] = {
    "cyberglove": CyberGlove,
    "opengloves": OpenGloves,
    "opengloves10": partial(OpenGloves, 10),
    "opengloves12": partial(OpenGloves, 12),
}
_BAUD = 115200
_UDP: dict[str, tuple[Callable[[], Decoder], int]] = {"vmc": (Vmc, 39539), "xr": (XrHands, 39550)}
_ADDRESS = re.compile(r"(?:([^:/]+):)?(\d{1,5})?(?:/(.+))?")


def is_glove(name: str) -> bool:
    return name.partition(":")[0].lower() in _SERIAL


def open_hand_input(fingers: Mapping[str, str], wrists: Mapping[str, str], calibration: Calibration) -> HandInput:
    """Both have a device's name for each side. A port that is named twice is opened once."""
    opened: dict[object, Device] = {}
    wirings = {}
    try:
        for side in wrists.keys() - fingers.keys():
            raise InputError(f"--{SIDE_WORDS[side]}-wrist needs a glove to go with. Add --{SIDE_WORDS[side]}.")
        for side, name in fingers.items():
            device, tracker = _open(name, side, calibration, opened)
            if tracker is not None:
                raise InputError(f"a tracker has no fingers. Give it as --{SIDE_WORDS[side]}-wrist.", name)
            if side in wrists and is_glove(wrists[side]):
                raise InputError("a glove does not know where it is. Give vmc, xr or mouse.", wrists[side])
            wrist = _open(wrists[side], side, calibration, opened) if side in wrists else (None, None)
            wirings[side] = Wiring(device, *wrist)
    except BaseException:
        for device in opened.values():
            device.close()
        raise
    return HandInput(wirings, calibration)


def _open(name: str, side: str, calibration: Calibration, opened: dict[object, Device]) -> tuple[Device, str | None]:
    """The device, and the serial number of a tracker if the name has one."""
    kind, _, rest = re.sub(r"^(\w+)/", r"\1:/", name).partition(":")
    kind, tracker = kind.lower(), None
    key: object
    if kind in _SERIAL:
        port, _, baud = rest.partition("@")
        if not port or not re.fullmatch(r"([1-9]\d{1,6})?", baud):
            raise InputError(f"write it as {kind}:PORT or {kind}:PORT@BAUD, as in {kind}:/dev/ttyUSB0.", name)
        if (key := port) in opened:
            raise InputError("one glove is on one hand. Give it as --left or as --right.", name)
        opened[key] = Linked(SerialLink(port, int(baud or _BAUD)), _SERIAL[kind]())
    elif kind in _UDP and not Path(name).is_file():
        (decoder, usual), match = _UDP[kind], _ADDRESS.fullmatch(rest)
        if match is None or not 0 < int(match[2] or usual) < 65536:
            raise InputError(f"write it as {kind}, {kind}:PORT or {kind}:HOST:PORT, with a port up to 65535.", name)
        host, number, tracker = match[1] or "127.0.0.1", int(match[2] or usual), match[3]
        if (key := (kind, host, number)) not in opened:
            opened[key] = Linked(UdpLink(host, number), decoder())
    elif name.lower() == MOUSE:
        if (key := MOUSE) not in opened:
            opened[key] = MouseHands()
    elif Path(name).exists() or re.fullmatch(r"(\w:)?[^:]*\.\w+", name):
        if Path(name).is_char_device():
            raise InputError(f"say what is on that port, as in cyberglove:{name} or opengloves:{name}.", name)
        if (key := Path(name)) not in opened:
            opened[key] = FileDevice(read_recording(Path(name), side, calibration))
    else:
        raise InputError(unknown("device", kind or name, [*_SERIAL, *_UDP, MOUSE]))
    return opened[key], tracker
