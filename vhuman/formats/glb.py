"""A recording as one binary glTF file: every character and object, and one animation or one for each take."""

from __future__ import annotations

from dataclasses import asdict
from pathlib import Path
from typing import BinaryIO

import numpy as np

from ..geometry.surface import Surface
from ..geometry.transforms import between, inverse
from .asset import Asset
from .glb_character import CharacterNodes
from .glb_nodes import AnimatedDocument
from .gltf_builder import Json, continuous
from .gltf_copy import Copier
from .key_reduction import Channel, reduced
from .keyframes import REST, composed, decomposed, interpolated
from .recording import Mark, ObjectTrack, Recording, Take, presence_keys

_CARRIED_FPS = 120  # a player moves a prop in straight lines between keys, but a hand in arcs


def write_glb(recording: Recording, file: BinaryIO, *, meshes: bool = True) -> None:
    """Write every node, and a channel for each one that moves."""
    animated = AnimatedDocument(np.arange(recording.frame_count) / recording.fps, meshes)
    copiers: dict[bytes, Copier] = {}
    characters = {track.name: CharacterNodes(animated, track, copiers) for track in recording.characters}
    hands = {mark: _hand(characters[mark.character], mark) for mark in recording.marks}
    tops = [(nodes.top, nodes.track.present) for nodes in characters.values()]
    shared: dict[tuple[Surface, ...], int] = {}
    for track in recording.objects:
        node: Json = {"name": track.name, "extras": {"object": track.name}}
        if (surfaces := tuple(s for s in track.surfaces if meshes and len(s.faces))) and surfaces not in shared:
            primitives = [animated.gltf.primitive(surface) for surface in surfaces]
            shared[surfaces] = animated.gltf.add("meshes", {"name": track.name, "primitives": primitives})
        node |= {"mesh": shared[surfaces]} if surfaces else {}
        tops.append((animated.node(node, None, *_keys(animated, track, hands, recording)), track.present))
    if not animated.channels:  # an animation needs a channel, and its channels are what give it a duration
        animated.channels.append(
            (animated.gltf.node({"name": "Clock"}), "translation", animated.times, np.zeros((1, 3)))
        )
    scales = [(top, "scale", *presence_keys(present, animated.times)) for top, present in tops if present is not None]
    marks = [
        _described(animated, recording, mark, characters[mark.character].sockets.get(mark.side, node))
        for mark, node in hands.items()
    ]
    for take in recording.takes:
        _add_take(animated, recording, take, [*animated.channels, *scales], marks)
    if not recording.takes:
        index = animated.gltf.timed_animation("Scene", [*animated.channels, *scales])
        animated.gltf.document["animations"][index]["extras"] = {"fps": float(recording.fps), "marks": marks}
    animated.gltf.write(file)


def _add_take(
    animated: AnimatedDocument, recording: Recording, take: Take, channels: list[Channel], marks: list[Json]
) -> None:
    document, times = animated.gltf.document, animated.times[take.first : take.last + 1]
    asset, tracks = Asset(document, b"", Path()), {track.name: track for track in recording.objects}
    tops = {node: asset.names[node] for node in document["scenes"][0]["nodes"] if asset.names[node] in take.cast}
    nodes, own = set(asset.below([*tops])), list[Channel]()
    for node, path, keys, values in (channel for channel in channels if channel[0] in nodes):
        at = np.r_[times[0], keys[(keys > times[0] + 1e-6) & (keys < times[-1] - 1e-6)], times[-1]]
        if path == "weights":
            values = np.column_stack([np.interp(at, keys, column) for column in values.T])
        else:
            values = interpolated(keys[: len(values)], values, at)
        own.append((node, path, at - times[0], continuous(values) if path == "rotation" else values))
    sizes = {
        node: max(float(np.abs(surface.vertices).max(initial=0)) for surface in tracks[name].surfaces)
        for node, name in tops.items()
        if name in tracks
    }
    index = animated.gltf.timed_animation(
        take.name, reduced(document, own, times - times[0], recording.key_error, sizes)
    )
    within = [
        mark | {"time": max(mark["time"] - times[0], 0.0)}
        for mark in marks
        if -1e-6 < mark["time"] - times[0] <= np.ptp(times) + 1e-6
    ]
    document["animations"][index]["extras"] = {"fps": float(recording.fps), "loop": take.loops, "marks": within}


def write_animation_glb(recording: Recording, file: BinaryIO) -> None:
    """The same nodes and animation with no meshes, for characters and props that an engine already has."""
    write_glb(recording, file, meshes=False)


def _hand(character: CharacterNodes, mark: Mark) -> int:
    return character.joints[character.figure.skeleton.index[f"{mark.side}_wrist"]][0]


def _played(animated: AnimatedDocument, node: int, times: np.ndarray) -> np.ndarray:
    """(F, 4, 4) a node's world transforms as a player computes them, between keys too."""
    nodes = animated.gltf.document["nodes"]
    parent = next((k for k, other in enumerate(nodes) if node in other.get("children", ())), None)
    above = np.eye(4) if parent is None else _played(animated, parent, times)
    paths = {path: np.tile(nodes[node].get(path, rest), (len(times), 1)).astype(float) for path, rest in REST.items()}
    for target, path, keys, values in animated.channels:
        if target == node and path in paths:
            paths[path] = interpolated(keys[: len(values)], values, times, "LINEAR")
    return np.asarray(above @ composed(**paths))


def _keys(
    animated: AnimatedDocument, track: ObjectTrack, hands: dict[Mark, int], recording: Recording
) -> tuple[np.ndarray, np.ndarray]:
    """An object's transforms and their times, with further keys that keep it in the hand while it is held."""
    holders = np.full(len(animated.times) - 1, -1)
    held, fps = list[int](), recording.fps
    for mark in sorted((mark for mark in hands if mark.object == track.name), key=lambda mark: mark.time):
        held = [hand for hand in held if hand != hands[mark]] + [hands[mark]] * (mark.kind == "grasp")
        holders[max(0, int(mark.time * fps + 1e-6) + (mark.kind != "grasp")) :] = held[0] if held else -1
    holders[np.abs(np.diff(track.transforms, axis=0)).max((1, 2), initial=0) < 1e-9] = -1
    holders[[take.last for take in recording.takes[:-1]]] = -1
    steps = int(np.ceil(_CARRIED_FPS / fps))
    times, transforms = [animated.times], [track.transforms]
    for hand in np.unique(holders[holders >= 0]).tolist() if steps > 1 else []:
        spans = np.repeat(np.flatnonzero(holders == hand), steps - 1)
        fractions = np.resize(np.arange(1, steps) / steps, len(spans))
        times.append((spans + fractions) / fps)
        at_keys, inside = (_played(animated, hand, at) for at in (animated.times, times[-1]))
        rigid = np.linalg.inv(at_keys[0])  # against its first frame, a hand's motion has no scale in it
        offsets = inverse(at_keys @ rigid) @ track.transforms
        transforms.append(inside @ rigid @ between(offsets[spans], offsets[spans + 1], fractions))
    order = np.argsort(np.concatenate(times))
    return np.concatenate(transforms)[order], np.concatenate(times)[order]


def _described(animated: AnimatedDocument, recording: Recording, mark: Mark, hand: int) -> Json:
    """A mark, with the node of the hand or its socket, and the object's transform as that node's child."""
    frames = np.arange(recording.frame_count)
    nearest = np.ceil if mark.kind == "grasp" else np.floor  # a frame in which it is held
    frame = frames[np.abs(frames - nearest(round(mark.time * recording.fps, 6))).argmin()]
    thing = next(track for track in recording.objects if track.name == mark.object)
    offset = decomposed(np.linalg.inv(_played(animated, hand, animated.times[[frame]])) @ thing.transforms[frame])
    bone = animated.gltf.document["nodes"][hand].get("name", "")
    placed = {"node": hand, "bone": bone, "offset": {path: values[0].tolist() for path, values in offset.items()}}
    return asdict(mark) | {"time": float(mark.time)} | placed
