"""The paper's constraints on a mapping, stated from the hand joints' names and not as the solver has them."""

import numpy as np

from vhuman.performing.creature.hands import NAMES

HANGS = np.array(
    [[a != b and a[0] == b[0] and (a[2:] == "wrist" or (a[:-1] == b[:-1] and a < b)) for b in NAMES] for a in NAMES]
)
LEFT = np.array([name[0] == "l" for name in NAMES])


def is_feasible(below, sides, drivers):
    return bool(
        len(set(drivers)) == len(drivers)
        and all(NAMES[driver][0] in sides for driver in drivers)
        and HANGS[drivers][:, drivers][below].all()
        and (len(sides) == 1 or abs(2 * LEFT[drivers].sum() - len(drivers)) <= len(drivers) / 3)
    )


def random_mappings(below, sides, start, count):
    """Different ones, from a walk that exchanges joints, fingers or hands and keeps to the constraints."""
    rng, drivers, found = np.random.default_rng(0), np.array(start), {}
    digits = [[k for k, name in enumerate(NAMES) if name[:-1] == root[:-1]][-3:] for root in NAMES if root[-1] == "1"]
    for step in range(200 * count):
        order, kind = np.arange(len(NAMES)), rng.random()
        if kind < 0.05:
            order = np.roll(order, len(NAMES) // 2)
        else:
            a, b = rng.choice(digits if kind < 0.6 else order, 2, replace=False)
            order[a], order[b] = b, a
        if is_feasible(below, sides, order[drivers]):
            drivers = order[drivers]
        if step > 300 and step % 20 == 0 and (drivers != start).any():
            found[drivers.tobytes()] = drivers
        if len(found) == count:
            break
    return list(found.values())
