"""`vhuman puppet`: a glove puppet that follows a body, or a hand."""

from __future__ import annotations

import math
import re
from contextlib import ExitStack
from pathlib import Path
from typing import Annotated

import typer

from ..support.errors import InputError, unknown
from . import shows
from .options import Fps, Host, Outputs, Port
from .progress import working

_ANGLE = -16.0, 8.0
Range = tuple[float, float]


def puppet(
    body: Annotated[
        str | None,
        typer.Argument(metavar="[BODY]", help="BVH, glTF, VRMA or FBX; walk or jump; or vmc[:[HOST:]PORT]."),
    ] = None,
    output: Outputs = None,
    animation: Annotated[str | None, typer.Option(help="Which of the file's. Default: the first.")] = None,
    model: Annotated[Path | None, typer.Option(help="Your own puppet: any humanoid, or a head and two arms.")] = None,
    bone: Annotated[
        list[str] | None,
        typer.Option(metavar="PART=BONE", help="The model's head, left-arm, right-arm, left-leg or right-leg."),
    ] = None,
    height: Annotated[float, typer.Option(min=0.05, max=20, help="The puppet's, in metres.")] = 0.3,
    performer: Annotated[bool, typer.Option(help="Show the performer beside it, at its size.")] = True,
    hand: Annotated[bool, typer.Option("--hand", help="Also show it cut open, with the hand inside.")] = False,
    right: Annotated[
        str | None, typer.Option(metavar="DEVICE", help=f"In place of a body, a right hand: {shows.DEVICES}.")
    ] = None,
    left: Annotated[str | None, typer.Option(metavar="DEVICE", help="The same, for the left hand.")] = None,
    device: Annotated[str | None, typer.Option("--device", metavar="DEVICE", help="One that follows both.")] = None,
    wears: Annotated[
        str | None, typer.Option(metavar="left|right", help="Of two hands, the one in the puppet. Default: right.")
    ] = None,
    right_wrist: shows.RightWrist = None,
    left_wrist: shows.LeftWrist = None,
    user: shows.User = None,
    trigger: shows.Triggers = None,
    nod: Annotated[Range, typer.Option(help="The head's least and greatest, in degrees.")] = (0, 50),
    turn: Annotated[Range, typer.Option(help="The same for its turn.")] = (0, 0),
    tilt: Annotated[Range, typer.Option(help="The same for its tilt.")] = (-30, 30),
    swing: Annotated[Range, typer.Option(help="The same for a leg; negative is forward.")] = (-50, 0),
    arm_dis: Annotated[float, typer.Option(help="A wrist stays within y - armDis of the centre line.")] = -0.1,
    forward: Annotated[float, typer.Option(help="The paper's i: a wrist goes i - y arm lengths forward.")] = 1.0,
    depth: Annotated[float, typer.Option(help="A wrist's least depth, in arm lengths.")] = 0.0,
    near: Annotated[float, typer.Option(help="A wrist this near to its shoulder leaves the arm as it was.")] = 0.05,
    smoothing: Annotated[float, typer.Option(help="A half-life in seconds, before the limits.")] = 0.0,
    top_speed: Annotated[float, typer.Option(help="Of the head and limbs, in degrees a second; 0 for none.")] = 900,
    fps: Fps = 30,
    seconds: shows.Seconds = None,
    wait: shows.Wait = 15,
    window: shows.Window = None,
    serve: shows.Serve = False,
    host: Host = None,
    port: Port = None,
    mediapipe: shows.Mediapipe = None,
) -> None:
    """Work a Taiwanese glove puppet with your body, or with a data glove.

    Its clips for --trigger are throw, roll, backflip, cartwheel and spin.

    Example: vhuman puppet walk --trigger 1.5=throw -o puppet.glb -o puppet.gif
    """
    outputs, options = output or [], shows.ShowOptions(output or [], window, serve, host, port, mediapipe)
    fingers = shows.by_side(right or device, left or device)
    shows.check_finite(height=height, fps=fps, seconds=seconds, wait=wait)
    if (body is None) == (not fingers):
        raise InputError("give either a body, as a file or as vmc, or a hand, as in --right mouse.")
    if wears not in (None, "left", "right"):
        raise InputError(unknown("hand", str(wears), ("left", "right")))
    if wears and wears[0] not in fingers:
        raise InputError(f"the {wears} hand has no device. Add --{wears}.")
    if body is not None and (right_wrist or left_wrist or user):
        raise InputError("--right-wrist, --left-wrist and --user are for a hand. With a body, leave them out.")
    if animation is not None and not Path(body or "").is_file():
        raise InputError("--animation chooses among those of a file. Give one, or leave it out.")
    if bone and (model is None or not all(re.fullmatch(r".+=.+", entry) for entry in bone)):
        raise InputError("--bone goes with --model, and is written PART=BONE, as in --bone head=Skull.")
    with working("Loading"), ExitStack() as opened:
        from ..body.figure import Figure
        from ..body.human import build_human
        from ..performing.cues import Cue
        from ..performing.feeds import Feed, inputs
        from ..performing.puppet.act import PuppetAct
        from ..performing.puppet.loader import load_performer, load_puppet
        from ..performing.puppet.model import build_puppet
        from ..performing.puppet.rules import Rules
        from ..performing.troupe import Troupe, tick_rate

        rules = Rules(nod, turn, tilt, swing, arm_dis, forward, depth, near, smoothing, top_speed)
        cues = [Cue.parse(text) for text in trigger or []]
        if body is not None and any(isinstance(cue.when, str) for cue in cues):
            raise InputError("a gesture needs a hand's device. With a body, trigger by time, as in --trigger 2=throw.")
        shows.check_outputs(outputs, [body, model, *fingers.values()], True)
        named = {part.strip().lower(): name.strip() for part, _, name in (e.partition("=") for e in bone or [])}
        figure = build_puppet(height) if model is None else load_puppet(model, height, named)
        player: Figure | str
        feed: Feed
        if body is None:
            player = (wears or max(fingers))[0]
            feed = shows.open_hands(fingers, shows.by_side(right_wrist, left_wrist), user, options)
        elif re.fullmatch(r"(?i:vmc)(:.*)?", body) and not Path(body).is_file():
            player, feed = build_human().scaled(height / 1.75), inputs().open_body(body, height)
        else:
            player, feed = load_performer(Path(body), animation, height, tick_rate(fps))
        opened.callback(feed.close)
        act = PuppetAct(figure, player, rules, show_performer=performer, show_hand=hand)
        troupe = Troupe([(act, feed)], cues, fps, math.inf if seconds is None else seconds, keep=bool(outputs))
        opened.pop_all()
    shows.run_show(troupe, options, _ANGLE, wait)
