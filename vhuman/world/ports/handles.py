"""Which parts a person would hold, going by their sizes and by how they sit on one another."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ...geometry.shape import Shape
from ...geometry.transforms import unit
from ...geometry.tree import cast
from .cloud import Cloud, axes, pieces, principal, sample, turn_along
from .hollows import PINCH, Hollow, arch, find_hollows, rim
from .parts import Part, along, box_of, whole
from .port import Port
from .tubes import find_tubes

FAIR, POOR = 3.0, 8.0
SPAN = 0.095  # the thickest thing that a hand closes on with ease
PALM = 0.08  # the length of grip that four fingers take up
_SMALL = 0.06  # a thing that is shorter than this is taken whole, in the fingertips
_SLIM = 0.012  # too thin for a fist


def choose(shape: Shape) -> list[Port]:
    """In no order, and with names that may repeat."""
    cloud = sample(shape)
    ways = axes(cloud)
    entire = whole(cloud, ways)
    if cloud.size < _SMALL and entire.thickness > 0.3 * cloud.size:
        return [entire.port("body", 0)]
    hollows, simple = find_hollows(cloud, ways[:6]), entire.misfit(cloud) < 0.09 * entire.thickness + 0.0005
    holes = [hollow for hollow in hollows if hollow.through]
    mouth = next((hollow for hollow in hollows if _is_mouth(hollow)), None)
    if simple and not holes and (mouth is None or mouth.depth < 0.2 * entire.thickness):
        return plain(cloud, entire)
    tubes = find_tubes(cloud, ways)
    if mouth is not None:
        return _vessel(shape, cloud, mouth, tubes)
    body = max(tubes, key=lambda tube: tube.share, default=None)
    if body is not None and body.share > 0.4 and body.thickness > 0.045:
        handles, others = _fittings(shape, cloud, body, [])
        if handles:
            return [*handles, *others, body.port("body", _too_thick(body) + 1)]
    if entire.thickness > PALM and holes and (handle := arch(cloud, max(holes, key=lambda hole: hole.width))):
        spouts = [tube for tube in tubes if tube.girth < 0.4 * entire.thickness and tube.within(handle) < 0.1]
        others = [tube.port("neck", POOR + 1, "spout") for tube in spouts[:1]]
        return [handle.port("loop", 0, "handle"), entire.port("body", _too_thick(entire) + 1), *others]
    if simple:
        return plain(cloud, entire)
    loops = [hole for hole in holes if abs(hole.up @ entire.turn[:, 0]) > 0.9]
    if loops and entire.thickness < 0.35 * entire.length and (ports := _looped(cloud, entire, loops)):
        return ports
    ports = _tool(cloud, tubes)
    if sum(tube.share for tube in tubes) < 0.35 or cloud.size < 1.2 * PALM:
        return [*plain(cloud, entire), *(replace(port, reluctance=port.reluctance + FAIR) for port in ports)]
    return ports


def plain(cloud: Cloud, entire: Part) -> list[Port]:
    """A thing with no parts. If it is a wide slab, it is held by an edge."""
    if entire.form == "sphere":
        return [entire.port("body", 0)]
    thin, long, wide = np.argsort(entire.half, kind="stable")[[0, 2, 1]]
    if entire.half[wide] < 0.6 * SPAN or entire.half[thin] > min(0.5 * entire.half[wide], SPAN / 2):
        return [entire.port("body", 0)]
    local, edges = (cloud.points - entire.centre) @ entire.turn, []
    for out, run in ((wide, long), (long, wide)):
        for sign in (1, -1):
            members = sign * local[:, out] > entire.half[out] - 1.5 * PINCH
            turn = turn_along(entire.turn[:, run], entire.turn[:, thin])
            edges.append(box_of(cloud, members, turn).port("edge", float(entire.half[out] > 1.1 * entire.half[run])))
    return [*edges, entire.port("face", FAIR)]


def _is_mouth(hollow: Hollow) -> bool:
    """Of a vessel, as against the dip of a spoon or the eye of a tool."""
    return hollow.width > 0.035 and hollow.near.mean() > 0.55 and (not hollow.through or hollow.depth > 0.03)


def _vessel(shape: Shape, cloud: Cloud, mouth: Hollow, tubes: list[Part]) -> list[Port]:
    heights = (cloud.points - mouth.centre) @ mouth.up
    walls = mouth.near & (heights > -mouth.depth - 0.01)
    upright = [tube for tube in tubes if abs(tube.axis @ mouth.up) > 0.95 and _on_axis(tube, mouth.centre)]
    widest = max(upright, key=lambda tube: tube.share, default=None)
    if widest is not None and widest.thickness > 1.25 * mouth.width:
        walls = widest.members
    body = along(cloud, walls, mouth.up)
    handles, others = _fittings(shape, cloud, body, tubes)
    stems = [tube for tube in upright if tube.width < 0.6 * body.thickness and tube.length > 0.025]
    grips = [tube.port("handle", 0) for tube in stems if _is_grip(tube) and tube.girth > 1.5 * _SLIM]
    if grips:  # as of a torch: its cup is the working end
        return [*grips, body.port("body", POOR, "head")]
    held = _too_thick(body) + (0 if mouth.depth > 0.035 else FAIR)
    by_rim = FAIR + 1 if handles or held < FAIR else 0.0
    free = body.port("body", 0).outside(cloud.points) < 0.01
    count = 4 if by_rim or body.form == "box" else 6
    rims = [part.port("rim", by_rim) for part in rim(cloud, mouth, count, free, body.turn[:, 0])]
    if held < 1:
        handles = [replace(port, reluctance=1.0) for port in handles]
    return [body.port("body", held), *handles, *(stem.port("neck", FAIR, "stem") for stem in stems), *rims, *others]


def _fittings(shape: Shape, cloud: Cloud, body: Part, tubes: list[Part]) -> tuple[list[Port], list[Port]]:
    """What sticks out sideways from a body: its handles, and the rest, such as a spout."""
    beyond = replace(body, half=body.half + np.array([0, cloud.size, 0])).port("body", 0).outside(cloud.points)
    out = np.flatnonzero(beyond > 0.003)
    if not len(out):
        return [], []
    loops, bars, stubs, numbers = [], [], [], pieces(cloud.points[out], 1.5 * cloud.cell)
    for number in np.flatnonzero(np.bincount(numbers) > 30):
        own = out[numbers == number]
        members, points = np.isin(np.arange(len(beyond)), own), cloud.points[own]
        if (
            beyond[own].max() < 0.012
            or np.linalg.norm(np.cross(points.mean(0) - body.centre, body.axis)) < body.half[::2].min()
        ):
            continue
        ways = principal(points)
        part = box_of(cloud, members, turn_along(ways[:, 2], ways[:, 0]))
        grips = [tube for tube in tubes if tube.within(part) > 0.6 and tube.length > 0.7 * PALM]
        if _is_arch(shape, part, points[beyond[own] < 0.003 + 1.5 * cloud.cell]):
            loops.append(part.port("loop", 0, "handle"))
        elif grips:
            bars.append(max(grips, key=lambda tube: tube.length))
        else:
            stubs.append(part)
    if loops:
        return loops, [part.port("neck", POOR + 1, "spout") for part in bars + stubs]
    if len(stubs) == 2 and unit(stubs[0].centre - body.centre) @ unit(stubs[1].centre - body.centre) < 0:
        return [part.port("handle", 0) for part in bars], [part.port("handle", FAIR, "lug") for part in stubs]
    return [part.port("handle", 0) for part in bars], [part.port("neck", POOR, "spout") for part in stubs]


def _is_arch(shape: Shape, part: Part, feet: np.ndarray) -> bool:
    """Does it stand on two feet, with air between them?"""
    if len(feet) < 4:
        return False
    spread = feet @ principal(feet)[:, 2]
    order = np.argsort(spread)
    gap = np.diff(spread[order]).argmax()
    first, second = feet[order[: gap + 1]].mean(0), feet[order[gap + 1 :]].mean(0)
    if np.diff(spread[order])[gap] < 0.012:
        return False
    eye = ((first + second) / 2 + part.centre) / 2
    return bool(
        cast(shape.tree, (eye - part.thickness * part.turn[:, 0])[None], part.turn[:, :1].T.copy())[0]
        > 2 * part.thickness
    )


def _looped(cloud: Cloud, entire: Part, loops: list[Hollow]) -> list[Port]:
    """A flat thing with holes at one end, such as scissors or a key, is held at that end."""
    loops = [loop for loop in loops if loop.width > 0.6 * loops[0].width and loop.up @ loops[0].up > 0.99]
    members = np.any([loop.near for loop in loops], axis=0)
    if members.mean() < 0.15:  # only a hole to hang it by
        return []
    way = entire.axis * np.sign((cloud.points[members].mean(0) - entire.centre) @ entire.axis + 1e-12)
    places = cloud.points @ way
    members = places >= places[members].min() - 0.1 * cloud.size
    far = places < (places.min() + places[members].min()) / 2
    if min(far.sum(), (~members & ~far).sum()) < 50:
        return [entire.port("loop", 0, "body")]
    handle, shank, tip = (box_of(cloud, own, entire.turn) for own in (members, ~members & ~far, far))
    if tip.width > handle.width:  # the hole is between jaws
        return [entire.port("body", 0)]
    return [handle.port("loop", 0, "handle"), shank.port("neck", FAIR + 2, "shank"), tip.port("edge", POOR + 2, "tip")]


def _tool(cloud: Cloud, tubes: list[Part]) -> list[Port]:
    """Tubes only: the grip is the one that suits a hand best and is not the working end."""
    tubes = [tube for tube in tubes if tube.share > 0.02]
    if not tubes:
        return []
    roles = [_role(cloud, tube, tubes) for tube in tubes]
    costs = np.array([_discomfort(tube) + extra for tube, (_, extra) in zip(tubes, roles, strict=True)])
    best, ports = tubes[costs.argmin()], []
    for tube, (role, _), cost in zip(tubes, roles, costs - costs.min(), strict=True):
        if tube is best:
            slender = tube.thickness < 0.05 and tube.width < 0.06 and tube.length > 1.2 * tube.girth
            roomy = replace(tube, half=np.maximum(tube.half, [0, min(0.55 * PALM, 0.75 * tube.length), 0]))
            ports.append(roomy.port("handle", 0) if slender and tube.share < 0.85 else tube.port("body", 0))
        else:
            kind = {"blade": "edge", "shaft": "neck", "neck": "neck"}.get(role, "body")
            ports.append(tube.port(kind, max(float(cost), FAIR if role in ("body", "neck") else POOR), role))
    return ports


def _role(cloud: Cloud, tube: Part, tubes: list[Part]) -> tuple[str, float]:
    """A name for a tube, and what that adds to its discomfort."""
    for other in tubes:
        if other is tube:
            continue
        in_line = _in_line(tube, other)
        if in_line and tube.thickness < _SLIM and _is_grip(other) and other.thickness > 1.7 * tube.thickness:
            return "blade" if tube.width > 2.5 * tube.thickness else "shaft", POOR
    for other in tubes:
        in_line = other is not tube and _in_line(tube, other)
        stout = other.girth > 1.3 * tube.girth and other.thickness < 1.1 * SPAN and other.length > 0.9 * tube.length
        if in_line and stout and cloud.size < 0.45 and other.length > 0.6 * PALM and other.share > 0.5:
            return "neck", FAIR + max(0.0, _discomfort(other) - _discomfort(tube))
    for other in tubes:
        shaft = other.length > 3.5 * other.girth and other.length > 1.4 * tube.length
        if shaft and not (_in_line(tube, other) and _is_grip(tube)):
            return "head", POOR
    return "body", -FAIR if any(_hangs_from(tube, other) for other in tubes) else 0.0


def _hangs_from(tube: Part, other: Part) -> bool:
    """As the grip of a drill or a hair dryer does from its barrel."""
    crosses = abs(tube.axis @ other.axis) < 0.5 and abs(unit(other.centre - tube.centre) @ tube.axis) > 0.7
    fits = tube.length > 0.6 * PALM and 1.5 * _SLIM < tube.thickness < 0.045 and tube.width < 2 * tube.thickness
    return bool(crosses and fits and other.thickness > 1.2 * tube.thickness)


def _is_grip(tube: Part) -> bool:
    return tube.length > 0.75 * PALM and 0.005 < tube.thickness < 0.05 and tube.width < 2.6 * tube.thickness


def _in_line(a: Part, b: Part) -> bool:
    between = unit(a.centre - b.centre)
    return bool(abs(a.axis @ b.axis) > 0.9 and max(abs(between @ a.axis), abs(between @ b.axis)) > 0.9)


def _on_axis(tube: Part, point: np.ndarray) -> bool:
    return bool(np.linalg.norm(np.cross(point - tube.centre, tube.axis)) < 0.3 * tube.width + 0.005)


def _too_thick(part: Part) -> float:
    return float(np.clip((part.thickness - SPAN) / 0.004, 0, POOR + 2))


def _discomfort(tube: Part) -> float:
    """A fist is at its best on a grip of 2 to 4 cm that is as long as the palm is wide."""
    thin, thick, short = np.log(np.maximum([0.02 / tube.girth, tube.girth / 0.04, PALM / tube.length], 1))
    return float(2 * thin + 5 * thick + 4 * short + _too_thick(tube))
