"""`vhuman map` and `vhuman drive`: playing a creature with the hands."""

from __future__ import annotations

import io
import math
from contextlib import ExitStack
from dataclasses import fields, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ..support.errors import InputError, log, unknown
from ..support.files import check_outputs
from . import shows
from .options import Fps, Host, Outputs, Port
from .outputs import write_all
from .progress import working

if TYPE_CHECKING:
    from ..performing.creature.driver import BaseMotion
    from ..performing.creature.mapping import Mapping
    from ..performing.creature.objective import Weights
    from ..performing.feeds import Feed

_ANGLE = -48.0, 20.0


def map(
    creature: Annotated[Path, typer.Argument(help="A skinned model with clips: glTF, GLB or FBX. Or `newt`.")],
    outputs: Annotated[
        list[Path] | None,
        typer.Option("--output", "-o", help="A .json for the mapping, or a .png to draw it in. Repeatable."),
    ] = None,
    hands: Annotated[str, typer.Option(help="both, left, right, or auto: two if they drive more than one.")] = "auto",
    joint: Annotated[
        list[str] | None,
        typer.Option(help="A control joint, a pattern such as 'tail*', or A+B for one driver of both. Repeatable."),
    ] = None,
    clip: Annotated[list[str] | None, typer.Option(help="Map it for this clip. Repeatable. Default: all.")] = None,
    wrists: Annotated[
        str, typer.Option(help="How to draw them: side-by-side, stacked or front-and-back.")
    ] = "side-by-side",
    weight: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME=NUMBER", help="similarity, control, comfort, dependence, occlusion, crossing or reach."
        ),
    ] = None,
    paper: Annotated[bool, typer.Option("--paper", help="Use the paper's three objectives and no others.")] = False,
    seed: Annotated[int, typer.Option(min=0, help="Of the sampled hand poses.")] = 0,
) -> None:
    """Find which finger should drive which joint of a creature, and the pose to start from.

    Example: vhuman map newt -o newt.json -o newt.png
    """
    check_outputs(outputs := outputs or [], [creature], (".json", ".png"))
    with working("Mapping"):
        from ..performing.creature.creature import load_creature
        from ..performing.creature.mapping import find_mapping
        from ..performing.creature.picture import described, driver_words, write_mapping_picture
        from ..performing.creature.storage import write_mapping

        weights = _weights(weight or [], paper)
        mapping = find_mapping(load_creature(creature, clip or ()), hands.lower(), joint or (), weights, seed, wrists)
    counts = f"{len(mapping.controls)} control joints of {len(mapping.creature.nodes)}"
    verdict = "proven optimal" if mapping.proven else "the best found in the time allowed"
    typer.echo(f"{mapping.creature.name}: {counts}, score {mapping.score:.2f}, {verdict}")
    for driver, _, names in described(mapping):
        typer.echo(f"  {driver_words(driver):<28}{names}")
    typer.echo(f"It starts as in {mapping.moment[0]} at {mapping.moment[1]:.2f} s.")
    drawn = partial(write_mapping_picture, mapping)
    write_all(
        [(path, drawn if path.suffix.lower() == ".png" else partial(write_mapping, mapping, path)) for path in outputs]
    )


def drive(
    creatures: Annotated[
        list[Path], typer.Argument(metavar="MAPPING...", help="Files of `vhuman map`, or creatures to map now.")
    ],
    output: Outputs = None,
    device: Annotated[
        list[str] | None,
        typer.Option(metavar="DEVICE", help=f"For both hands: {shows.DEVICES}. Repeat it for each performer."),
    ] = None,
    right: Annotated[list[str] | None, typer.Option(metavar="DEVICE", help="The same, for a right hand.")] = None,
    left: Annotated[list[str] | None, typer.Option(metavar="DEVICE", help="The same, for a left hand.")] = None,
    right_wrist: shows.RightWrist = None,
    left_wrist: shows.LeftWrist = None,
    user: shows.User = None,
    mime: Annotated[
        list[str] | None, typer.Option(metavar="CLIP", help="Simulated hands follow this clip. Repeatable.")
    ] = None,
    only: Annotated[
        list[str] | None, typer.Option(metavar="JOINT", help="Drive only this joint or pattern, and all under it.")
    ] = None,
    over: Annotated[
        str | None, typer.Option(metavar="LAYER", help="An earlier pass's GLB, or a clip, to play on the other joints.")
    ] = None,
    steer: Annotated[
        str | None, typer.Option(metavar="left|right", help="That hand's direction and sway set heading and speed.")
    ] = None,
    trigger: shows.Triggers = None,
    follow: Annotated[bool, typer.Option(help="Joints with no driver follow, along their chain or by IK.")] = True,
    rezero: Annotated[bool, typer.Option("--rezero", help="Take the hands' first pose as the starting one.")] = False,
    smoothing: Annotated[float, typer.Option(min=0, max=1, help="A half-life, in seconds.")] = 0.03,
    show_hands: Annotated[bool, typer.Option("--show-hands", help="Show the hands over the creature.")] = False,
    fps: Fps = 30,
    seconds: shows.Seconds = None,
    wait: shows.Wait = 15,
    window: shows.Window = None,
    serve: shows.Serve = False,
    host: Host = None,
    port: Port = None,
    mediapipe: shows.Mediapipe = None,
) -> None:
    """Play creatures with your hands, live or from a recording.

    Example: vhuman drive newt --mime Walk --mime Bite --show-hands -o newt.gif
    """
    outputs, options = output or [], shows.ShowOptions(output or [], window, serve, host, port, mediapipe)
    shows.check_finite(fps=fps, smoothing=smoothing, seconds=seconds, wait=wait)
    if steer not in (None, "left", "right"):
        raise InputError(unknown("hand to steer with", str(steer), ("left", "right")))
    if mime and (device or right or left):
        raise InputError("--mime takes the place of a device. Leave one of them out.")
    if not (mime or device or right or left or options.window or serve):
        raise InputError("nothing moves the creature. Give --device with a device or a file, or try --mime CLIP.")
    for option, names in (("device", device), ("right", right), ("left", left)):
        if names and len(names) not in (1, len(creatures)):
            raise InputError(f"--{option} is given {len(names)} times. Give it once, or once for each creature.")
    with working("Loading"), ExitStack() as opened:
        from ..body.hanim import SIDE_WORDS
        from ..performing.creature.driver import CreatureAct
        from ..performing.cues import Cue
        from ..performing.feeds import BROWSER
        from ..performing.troupe import Troupe

        cues, mappings = [Cue.parse(text) for text in trigger or []], [_mapping(path) for path in creatures]
        models = [mapping.creature.asset.path for mapping in mappings]
        shows.check_outputs(outputs, [*creatures, *models, *(device or []), *(right or []), *(left or []), over], False)
        widths = [1.15 * max(m.creature.size[0], 0.5 * m.creature.size[2]) for m in mappings]
        acts, feeds = [], dict[object, "Feed"]()
        for number, mapping in enumerate(mappings):
            both, *one = (names[number % len(names)] if names else None for names in (device, right, left))
            both = both or (None if any(one) else BROWSER if serve else "mouse")
            fingers = shows.by_side(one[0] or both, one[1] or both)
            own = mime or (BROWSER in (name.lower() for name in fingers.values()) and len(device or ()) != 1)
            key = number if own else tuple(fingers.items())  # each page is a performer of its own
            if mime:
                feeds[key] = _mimed(mapping, mime)
            elif key not in feeds:
                feeds[key] = shows.open_hands(fingers, shows.by_side(right_wrist, left_wrist), user, options)
                opened.callback(feeds[key].close)
            if missing := set(mapping.sides) - fingers.keys():
                log.warning(
                    "%s is mapped for a %s hand, which has no device.", models[number], SIDE_WORDS[min(missing)]
                )
            names = [m.creature.name for m in mappings[: number + 1]]
            act = CreatureAct(
                mapping,
                name=names[-1] + (f" {count}" if (count := names.count(names[-1])) > 1 else ""),
                place=(sum(widths[:number]) + (widths[number] - sum(widths)) / 2, 0, 0),
                only=only or (),
                over=None if over is None else _layer(mapping, over),
                steer=steer and steer[0],
                following=follow,
                rezero=rezero,
                smoothing=smoothing,
                show_hands=show_hands,
            )
            acts.append((act, feeds[key]))
        troupe = Troupe(acts, cues, fps, math.inf if seconds is None else seconds, keep=bool(outputs))
        opened.pop_all()
    shows.run_show(troupe, options, _ANGLE, wait, [partial(_picture, mapping) for mapping in mappings])


def _picture(mapping: Mapping) -> bytes:
    from ..performing.creature.picture import write_mapping_picture

    write_mapping_picture(mapping, file := io.BytesIO())
    return file.getvalue()


def _weights(entries: list[str], paper: bool) -> Weights:
    from ..performing.creature.objective import PAPER, Weights

    weights, names = PAPER if paper else Weights(), [field.name for field in fields(Weights)]
    for entry in entries:
        name, _, text = (part.strip() for part in entry.lower().partition("="))
        if name not in names:
            raise InputError(unknown("weight", name, names))
        try:
            value = float(text)
        except ValueError:
            value = math.nan
        low, high = (0, 1000) if name == "control" else (-1000, 0)
        if not low <= value <= high:
            example = f"{name}={getattr(Weights(), name):g}"
            raise InputError(f"this weight must be a number from {low} to {high}, as in {example}.", entry)
        weights = replace(weights, **{name: value})
    return weights


def _mapping(path: Path) -> Mapping:
    from ..performing.creature.creature import load_creature
    from ..performing.creature.mapping import find_mapping
    from ..performing.creature.storage import read_mapping

    return read_mapping(path) if path.suffix.lower() == ".json" else find_mapping(load_creature(path))


def _mimed(mapping: Mapping, clips: list[str]) -> Feed:
    import numpy as np

    from ..performing.creature.creature import clip_named
    from ..performing.creature.simulated_hands import mime

    creature = mapping.creature
    return mime(mapping, np.concatenate([creature.clip(clip_named(creature.asset, clip)) for clip in clips]))


def _layer(mapping: Mapping, name: str) -> BaseMotion:
    from ..formats.reading import SUFFIXES, read_asset
    from ..performing.creature.creature import clip_named
    from ..performing.creature.driver import BaseMotion

    creature = mapping.creature
    if Path(name).suffix.lower() in SUFFIXES and name not in creature.asset.animation_names:
        return BaseMotion(creature.clip(0, read_asset(name)), loop=False)
    return BaseMotion(creature.clip(clip_named(creature.asset, name)), loop=True)
