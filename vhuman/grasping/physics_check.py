"""A second opinion on a hold, from PyBullet: does the free object stay in the squeezing hand, however it is turned?

The hand is its spheres, held still. Each patch of skin that touches is a springy pad, pressed in by a millimetre,
with friction. The object is a free body, whose surface near the hand is many small convex tiles, since Bullet
moves no concave mesh. All is scaled up, so that Bullet's fixed margins are a twentieth of a millimetre.

`--verify` adds a trial in PyBullet. The object is a free body, and the hand is held still, with a springy pad at each
patch of skin that touches. The pads squeeze three times as hard as the hold needs, within the type's strength. Gravity
then pulls along each of six directions for 0.4 s. A direction passes if the object slips less than 5 mm and turns less
than 10°. A hook, or a hand spread on a large ball, can rightly fail upside down.
"""

from __future__ import annotations

import tempfile
from pathlib import Path

import numpy as np

from ..body.hand import Hand
from ..geometry.transforms import from_quaternion, rotation_vector
from ..geometry.tree import cast, signed_distances
from ..support.gravity import GRAVITY
from ..world.bullet import Bullet
from ..world.objects import Thing
from .balance import FRICTION, LEVER
from .grasp import Grasp
from .hold_test import SIX_WAYS, Contacts
from .quality import patches

MOST_SLIP, MOST_TURN = 0.005, np.radians(10)
_SECONDS, _STEP = 0.4, 1 / 500
_SCALE = 20.0
_PRESSED, _PAD = 0.001, 0.006  # metres: how far a pad is pressed in, and its radius
_TILE, _AROUND = 0.005, 0.008  # a tile's width, and how far from the hand there are tiles
_LIGHTEST = 6.0  # newtons, in all, with which a hand holds even a feather
_MARGIN = 3.0  # a hand squeezes this many times as hard as it just has to, if it has the strength


def directions_held(
    hand: Hand,
    posture: np.ndarray,
    wrist: np.ndarray,
    contacts: Contacts,
    thing: Thing,
    strength: float,
    second: Grasp | None = None,
) -> int:
    """Of gravity along ±x, ±y and ±z, how many leave it within 5 mm and 10°. `wrist` is in the object's space.

    With a `second` hand, the contacts and the strength are those of both.
    """
    bullet, centre, weight = Bullet(), thing.shape.centre, thing.laden_mass * GRAVITY
    bullet.setPhysicsEngineParameter(fixedTimeStep=_STEP, numSolverIterations=60, enableFileCaching=0)
    centres, radii = hand.sphere_centres(posture, wrist), hand.arrays.spheres[:, 3]
    if second is not None:
        centres = np.vstack([centres, second.hand.sphere_centres(second.closed, second.wrist)])
        radii = np.r_[radii, second.hand.arrays.spheres[:, 3]]
    found = patches(contacts)
    body = _free_body(
        bullet, thing, np.vstack([centres, contacts.points]), np.r_[radii, np.zeros(len(contacts.points))]
    )
    gaps = signed_distances(thing.shape.tree, centres)[0] - radii
    for at, radius, gap in zip(centres, radii - 1.5 * _PRESSED, gaps, strict=True):  # the bones under the pads
        if radius > 0 and gap < _AROUND / 2:
            _ball(bullet, at - centre, radius)
    pads = [_ball(bullet, point - (_PAD - _PRESSED) * push - centre, _PAD) for _, point, push, _ in found]

    # The body's mass is 1, so forces are given in weights. A pad is as many springs as it meets tiles.
    squeeze = min(strength / weight, max(_LIGHTEST / weight, _MARGIN * contacts.worst_squeeze(thing)))
    bullet.performCollisionDetection()
    for pad, (*_, radius), share in zip(pads, found, _shares(found), strict=True):
        pressed = sum(max(0.0, -contact[8]) for contact in bullet.getContactPoints(pad, body))
        stiffness = squeeze * GRAVITY * _SCALE * share / max(pressed, 0.5 * _PRESSED * _SCALE)
        soft = {"contactStiffness": stiffness, "contactDamping": 0.01 * stiffness, "frictionAnchor": 1}
        bullet.changeDynamics(pad, -1, spinningFriction=FRICTION * radius * _SCALE, **soft)

    held = 0
    for down in SIX_WAYS:
        bullet.resetBasePositionAndOrientation(body, (0, 0, 0), (0, 0, 0, 1))
        for step in range(round(_SECONDS / _STEP)):
            if step <= 50:  # the hand squeezes first, and then takes the weight
                bullet.setGravity(*(down * GRAVITY * _SCALE * step / 50))
            bullet.stepSimulation()
        position, orientation = bullet.getBasePositionAndOrientation(body)
        turn, middle = from_quaternion(orientation), contacts.points.mean(0) - centre
        slip = np.linalg.norm(np.array(position) / _SCALE + turn @ middle - middle)
        held += bool(slip < MOST_SLIP and np.linalg.norm(rotation_vector(turn)) < MOST_TURN)
    return held


def _shares(found: list[tuple[int, np.ndarray, np.ndarray, float]]) -> np.ndarray:
    """Each pad's share of the squeeze: as even as they can be while they cancel, as a thumb matches four fingers."""
    from scipy.optimize import lsq_linear

    points, pushes = np.array([patch[1] for patch in found]), np.array([patch[2] for patch in found])
    wrenches = 6 * np.vstack([pushes.T, np.cross(points - points.mean(0), pushes).T / LEVER])
    even = np.r_[np.zeros(6), np.ones(len(found))]
    forces = lsq_linear(np.vstack([wrenches, np.eye(len(found))]), even, (0.1, np.inf)).x
    return np.asarray(forces / forces.sum())


def _ball(bullet: Bullet, at: np.ndarray, radius: float) -> int:
    ball = int(bullet.createMultiBody(0, bullet.ball(float(radius * _SCALE)), -1, (at * _SCALE).tolist()))
    bullet.changeDynamics(ball, -1, lateralFriction=FRICTION)
    return ball


def _free_body(bullet: Bullet, thing: Thing, centres: np.ndarray, radii: np.ndarray) -> int:
    shape = thing.shape
    corners = shape.tree.corners.reshape(-1, 3, 3)
    area = np.linalg.norm(np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]), axis=1).sum() / 2
    points, normals = shape.samples(int(np.clip(area / 0.0008**2, 2000, 250_000)))
    low, high = (centres - radii[:, None]).min(0) - _AROUND, (centres + radii[:, None]).max(0) + _AROUND
    boxed = ((points > low) & (points < high)).all(1)
    points, normals = points[boxed], normals[boxed]
    near = np.zeros(len(points), bool)
    for at, radius in zip(centres, radii, strict=True):
        near |= ((points - at) ** 2).sum(1) < (radius + _AROUND / 2) ** 2
    points, normals = points[near], normals[near]
    # A tile goes a little way in, and never through a thin wall.
    depth = np.minimum(0.002, 0.45 * cast(shape.tree, points - 1e-5 * normals, -normals))
    inner = points - depth[:, None] * normals
    facing = np.abs(normals).argmax(1)
    cells = np.column_stack([np.floor(points / _TILE), facing, np.sign(normals[np.arange(len(normals)), facing])])
    tiles, lines, count = np.unique(cells, axis=0, return_inverse=True)[1].ravel(), [], 0
    order = np.argsort(tiles, kind="stable")
    for own in np.split(order, np.flatnonzero(np.diff(tiles[order])) + 1):
        vertices = (np.vstack([points[own], inner[own[::4]]]) - shape.centre) * _SCALE
        if len(own) >= 3:  # only an OBJ file gives Bullet more than 16 pieces, and it takes their vertices from faces
            lines += [f"o tile{count}", *(f"v {x:.5f} {y:.5f} {z:.5f}" for x, y, z in vertices)]
            lines += [
                "f {} {} {}".format(*(count + 1 + (k + np.arange(3)) % len(vertices)))
                for k in range(0, len(vertices), 3)
            ]
            count += len(vertices)
    with tempfile.TemporaryDirectory() as folder:
        (file := Path(folder) / "tiles.obj").write_text("\n".join(lines) + "\n")
        body = int(bullet.createMultiBody(1.0, bullet.pieces(file)))
    inertia = np.roll(spread := shape.outline.var(0), 1) + np.roll(spread, 2)
    drag = {"linearDamping": 0, "angularDamping": 0}
    bullet.changeDynamics(
        body, -1, localInertiaDiagonal=(inertia * _SCALE**2).tolist(), lateralFriction=1.0, spinningFriction=0.0, **drag
    )
    return body
