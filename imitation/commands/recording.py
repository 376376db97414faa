"""Recording demonstrations, and calibrating the devices for them."""

from __future__ import annotations

import math
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from vhuman.cli.bake import find_scene
from vhuman.cli.progress import stoppable, working
from vhuman.cli.shows import LeftWrist, by_side
from vhuman.support.errors import InputError, log
from vhuman.support.files import check_writable

if TYPE_CHECKING:
    from ..recording.take import Take

_DEVICES = "cyberglove:PORT, opengloves:PORT, vmc[:PORT], xr[:PORT], mouse, or a file"
Left = Annotated[str | None, typer.Option(metavar="DEVICE", help="The same, for the left hand.")]
Right = Annotated[str | None, typer.Option(metavar="DEVICE", help=f"For the right hand: {_DEVICES}.")]
Both = Annotated[str | None, typer.Option("--device", metavar="DEVICE", help="One that follows both hands.")]
RightWrist = Annotated[
    str | None, typer.Option(metavar="DEVICE", help="A separate tracker, as in vmc:39539/SERIAL; or vmc, xr or mouse.")
]
User = Annotated[str, typer.Option(help="Whose calibration: a name, or a .json file.")]
HandLength = Annotated[
    float | None, typer.Option(min=0.1, max=0.3, help="Metres from the wrist to the middle fingertip.")
]
Wait = Annotated[float, typer.Option(min=0, help="Seconds to wait for a device's first sample.")]
_NOBODY = "default"


def record(
    output: Annotated[Path, typer.Option("--output", "-o", help="The demonstration, a .jsonl file.")],
    scene: Annotated[
        Path | None, typer.Argument(metavar="[SCENE]", help="A scene file, or a shipped scene's name, such as demo.")
    ] = None,
    right: Right = None,
    left: Left = None,
    device: Both = None,
    right_wrist: RightWrist = None,
    left_wrist: LeftWrist = None,
    user: User = _NOBODY,
    hand_length: HandLength = None,
    offset: Annotated[
        tuple[float, float, float], typer.Option(help="Metres by which to move the hands: left, up and ahead.")
    ] = (0.0, 0.0, 0.0),
    seconds: Annotated[float | None, typer.Option(min=0, help="Stop after this long.")] = None,
    wait: Wait = 15,
    window: Annotated[bool, typer.Option(help="Show the hands in the scene.")] = True,
) -> None:
    """Record your hands moving a scene's objects. With no device, the mouse and keys drive them.

    Example: vhuman record demo -o shown.jsonl
    """
    fingers, wrists = by_side(right or device, left or device), by_side(right_wrist, left_wrist)
    _check_finite(hand_length=hand_length, offset=sum(offset), seconds=seconds, wait=wait)
    if output.suffix.lower() != ".jsonl":
        raise InputError("a demonstration's name must end in .jsonl. Rename it.", output)
    if output.exists() and any(
        Path(name).exists() and output.samefile(name) for name in (*fingers.values(), *wrists.values())
    ):
        raise InputError("is also the input. Give the output another name.", output)
    check_writable(output)
    with working("Loading"):
        from vhuman.geometry.transforms import rigid
        from vhuman.scene.scene import Scene

        from ..devices.calibration import calibration_of
        from ..devices.catalogue import MOUSE, is_glove, open_hand_input
        from ..recording.demonstration import HAND_LENGTH
        from ..recording.file_device import FileDevice
        from ..recording.recorder import Recorder
        from ..recording.take import Take

        fingers = fingers or by_side(MOUSE, MOUSE)
        if window:
            wrists = {side: MOUSE for side, name in fingers.items() if is_glove(name)} | wrists
        elif MOUSE in map(str.lower, (*fingers.values(), *wrists.values())):
            raise InputError("the mouse needs the window. Leave out --no-window, or give a device, as in --device vmc.")
        calibration = calibration_of(user)
        loaded = Scene() if scene is None else Scene.load(find_scene(scene))
        hand_input = open_hand_input(fingers, wrists, calibration)
    with closing(hand_input):
        with working("Preparing the hands"):
            of_file = next((d.setting.hand_length for d in hand_input.devices if isinstance(d, FileDevice)), None)
            length = hand_length or of_file or calibration.hand_length or HAND_LENGTH
            source = ", ".join(dict.fromkeys(Path(n).name if Path(n).is_file() else n for n in fingers.values()))
            recorder = Recorder(loaded, length, source)
            recorder.warm_up()
        hand_input.place = recorder.setting.stance @ rigid(position=offset)
        take = Take(hand_input, recorder, output, math.inf if seconds is None else seconds)
        with stoppable(take.stop.set):
            if window:
                from ..recording.window import record_in_window

                record_in_window(take, f"{output.name} - vhuman")
            else:
                typer.echo("Recording. Ctrl-C finishes.", err=True)
                take.run(wait, hurry=True)
    _tell(take, by_side(right, left))


def calibrate(
    right: Right = None,
    left: Left = None,
    device: Both = None,
    right_wrist: RightWrist = None,
    left_wrist: LeftWrist = None,
    user: User = _NOBODY,
    hand_length: HandLength = None,
    pause: Annotated[float, typer.Option(min=0, max=60, help="Seconds that you have to make each pose.")] = 6,
    hold: Annotated[float, typer.Option(min=0.05, max=60, help="Seconds for which it is measured.")] = 1,
    wait: Wait = 15,
) -> None:
    """Fit a glove, and a tracker on it, to your hand, through a few poses.

    Example: vhuman calibrate --right cyberglove:/dev/ttyUSB0 --user ada
    """
    from ..devices.calibration import Calibration, calibration_path
    from ..devices.calibration_guide import from_table, guide
    from ..devices.catalogue import MOUSE, open_hand_input

    fingers, wrists = by_side(right or device, left or device), by_side(right_wrist, left_wrist)
    _check_finite(hand_length=hand_length, pause=pause, hold=hold, wait=wait)
    if not (fingers or hand_length) or MOUSE in map(str.lower, fingers.values()):
        raise InputError("there is nothing to calibrate. Name a glove, as in --right cyberglove:/dev/ttyUSB0.")
    path = calibration_path(user)
    check_writable(path)
    calibration = Calibration.load(path) if path.exists() else Calibration()
    for side in [side for side, name in fingers.items() if Path(name).is_file()]:
        from_table(Path(fingers.pop(side)), side, calibration, typer.echo)
    if fingers or wrists:
        with closing(open_hand_input(fingers, wrists, calibration)) as hand_input:
            guide(hand_input, typer.echo, pause, hold, wait)
    calibration.hand_length = hand_length or calibration.hand_length
    calibration.save(path)
    typer.echo(f"Wrote {path}")


def _check_finite(**numbers: float | None) -> None:
    for name, value in numbers.items():
        if value is not None and not abs(value) < 1e6:
            raise InputError(f"--{name.replace('_', '-')} must be a finite number, under a million.")


def _tell(take: Take, asked: dict[str, str]) -> None:
    counts, duration = take.counts, take.moment.time if take.moment else 0
    typer.echo(
        f"Wrote {take.path}: {duration:.1f} s in {counts['moments']} moments; "
        f"dropouts: {counts['dropouts']}; garbled packets: {counts['garbled']}."
    )
    if take.carried:
        typer.echo(f"Carried: {', '.join(take.carried)}.")
    for side in sorted(asked.keys() - take.seen):
        log.warning(take.hand_input.silence(side))


COMMANDS: tuple[Callable[..., None], ...] = (calibrate, record)
