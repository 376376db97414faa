"""Inverse kinematics beside mink, Pink and PyBullet, on the same chain and targets: python benchmarks/ik.py

The chain runs from the lowest spine joint to the right wrist, with limits. Cold targets are the wrist frames of random
postures, so all can be reached; each solver starts from the middle of the limits, and may restart from random
postures. Tracked targets follow a smooth movement at 60 Hz, and each solver starts from its last answer. All are called
from Python once a target, and each peer gets the best of three dampings. A solution counts if MuJoCo finds it within
the limits, 1 mm and 1°.
"""

import time

import mink
import mujoco
import numpy as np
import pink
import pinocchio
from peers import in_pybullet, urdf_of

from vhuman.animation.chain import AXIS, OFFSET, Chain
from vhuman.animation.ik import solve
from vhuman.body.human import build_human
from vhuman.geometry.transforms import rotation_vector
from vhuman.world.bullet import pose_of

TARGETS, RESTARTS = 300, 30
NEAR, ALIGNED = 1e-3, np.radians(1)


def mujoco_model(chain: Chain) -> mujoco.MjModel:
    spec = mujoco.MjSpec()
    spec.compiler.degree = False
    body = spec.worldbody
    for hinge, limits in zip(chain.hinges, chain.limits, strict=False):
        body = body.add_body(pos=hinge[OFFSET])
        body.add_joint(axis=hinge[AXIS], range=limits)
        body.add_geom(size=[0.01, 0, 0], contype=0, conaffinity=0)
    body.add_site(name="tip", pos=chain.hinges[-1, OFFSET])
    return spec.compile()


def stepping(limits: np.ndarray, error_at, step_from):
    """A solver that takes a peer's steps until it is there, and restarts when it stalls."""
    rng = np.random.default_rng(0)

    def run(angles: np.ndarray) -> np.ndarray:
        for _ in range(RESTARTS + 1):
            before, stalled = np.inf, 0
            for _ in range(60):
                error = error_at(angles)
                miss, turn = np.linalg.norm(error[:3]), np.linalg.norm(error[3:])
                if miss < 0.99 * NEAR and turn < ALIGNED:
                    return angles
                size = miss**2 + (0.25 * turn) ** 2
                before, stalled = size, stalled + 1 if size > 0.9 * before else 0
                if stalled == 2:
                    break
                angles = np.clip(step_from(angles), *limits.T)
            angles = rng.uniform(*limits.T)
        return angles

    return run


def with_mink(chain: Chain, damping: float):
    configuration = mink.Configuration(model := mujoco_model(chain))
    task, limits = mink.FrameTask("tip", "site", 1.0, 0.25, lm_damping=damping), [mink.ConfigurationLimit(model)]
    run = stepping(
        chain.limits,
        lambda angles: configuration.update(angles) or task.compute_error(configuration),
        lambda angles: angles + mink.solve_ik(configuration, [task], 1.0, "daqp", damping=1e-5, limits=limits),
    )
    return lambda target, start: task.set_target(mink.SE3.from_matrix(target)) or run(start)


def with_pink(chain: Chain, damping: float):
    model = pinocchio.buildModelFromXML(urdf_of(chain))
    configuration = pink.Configuration(model, model.createData(), chain.limits.mean(1))
    task, limits = pink.FrameTask("tip", 1.0, 0.25, lm_damping=damping), [pink.limits.ConfigurationLimit(model, 0.95)]
    run = stepping(
        chain.limits,
        lambda angles: configuration.update(angles) or task.compute_error(configuration),
        lambda angles: angles + pink.solve_ik(configuration, [task], 1.0, "daqp", damping=1e-5, limits=limits),
    )
    return lambda target, start: task.set_target(pinocchio.SE3(target)) or run(start)


def with_pybullet(chain: Chain, damping: float):
    """Its solver knows no limits, so they are applied between calls of a few iterations."""
    bullet, body = in_pybullet(urdf_of(chain))
    count, goal = len(chain), []

    def error_at(angles: np.ndarray) -> np.ndarray:
        bullet.resetJointStatesMultiDof(body, range(count), angles[:, None].tolist())
        position, turn = bullet.getLinkState(body, count, computeForwardKinematics=True)[4:6]
        return np.array([*np.subtract(goal[0], position), 2 * np.arccos(min(abs(np.dot(goal[1], turn)), 1))])

    def run(target: np.ndarray, start: np.ndarray) -> np.ndarray:
        goal[:] = pose_of(target)
        return steps(start)

    options = {"jointDamping": [damping / 5] * count, "maxNumIterations": 4, "residualThreshold": NEAR / 2}
    steps = stepping(chain.limits, error_at, lambda _: bullet.calculateInverseKinematics(body, count, *goal, **options))
    return run


def score(
    model: mujoco.MjModel, solver, targets: list[np.ndarray], start: np.ndarray, tracking: bool
) -> tuple[int, float]:
    """How many it solves, and its mean seconds for one."""
    solutions, last, begun = [], solver(targets[0], start), time.perf_counter()
    for target in targets:
        solutions.append(last := solver(target, last if tracking else start))
    seconds, data, solved = (time.perf_counter() - begun) / len(targets), mujoco.MjData(model), 0
    for angles, target in zip(solutions, targets, strict=True):
        data.qpos[:] = angles
        mujoco.mj_kinematics(model, data)
        miss = np.linalg.norm(data.site_xpos[0] - target[:3, 3])
        turn = np.linalg.norm(rotation_vector(data.site_xmat[0].reshape(3, 3).T @ target[:3, :3]))
        within = np.allclose(angles, np.clip(angles, *model.jnt_range.T))
        solved += bool(miss <= NEAR and turn <= ALIGNED and within)
    return solved, seconds


def main() -> None:
    skeleton = build_human().skeleton
    chain = Chain.between(skeleton, skeleton.index["vl5"], skeleton.index["r_wrist"])
    model, base, start, rng = mujoco_model(chain), np.eye(4), chain.limits.mean(1), np.random.default_rng(1)
    waves = np.sin(np.arange(TARGETS)[:, None] / 60 * rng.uniform(1, 3, len(chain)) + rng.uniform(0, 6, len(chain)))
    postures = {
        "cold": rng.uniform(*chain.limits.T, (TARGETS, len(chain))),
        "tracking": start + 0.3 * np.ptp(chain.limits, axis=1) * waves,
    }

    def ours(target: np.ndarray, start: np.ndarray) -> np.ndarray:
        return solve(chain, base, target, start, restarts=RESTARTS, tolerance=(NEAR, ALIGNED)).angles

    for kind, angles in postures.items():
        task = [chain.tip(base, row) for row in angles], start, kind == "tracking"
        solved, seconds = min((score(model, ours, *task) for _ in range(3)), key=lambda trial: trial[1])
        print(f"IK, {kind}, {len(chain)} hinges with limits, {TARGETS} targets")
        print(f"  vhuman    {solved} solved, {1e6 * seconds:.1f} µs each")
        for name, make in (("mink", with_mink), ("Pink", with_pink), ("PyBullet", with_pybullet)):
            trials = [score(model, make(chain, damping), *task) for damping in (0.02, 0.1, 0.5)]
            count, theirs = min(trials, key=lambda trial: (-trial[0], trial[1]))
            print(f"  {name:9} {count} solved, {1e6 * theirs:.0f} µs each, {theirs / seconds:.0f} times as long")


if __name__ == "__main__":
    main()
