import numpy as np

from vhuman.geometry.primitives import primitive
from vhuman.geometry.surface import Material
from vhuman.geometry.transforms import rigid
from vhuman.world.objects import Thing
from vhuman.world.world import World


def block_and_finger(finger_at):
    """The block's places over a second, with a ball of skin wherever `finger_at` says for each tick."""
    world, half = World(), np.array([0.04, 0.01, 0.04])
    world.add(block := Thing("Block", primitive("box", half, Material()), rigid(position=(0, 0.01, 0)), 0.3, False))
    world.let_go(block, (0.06, 0, 0))
    places = []
    for tick in range(60):
        world.step(lambda box, tick=tick: np.array([[*finger_at(tick), 0.01]]), 1 / 60)
        places.append(block.centre)
    return np.array(places)


def test_a_finger_does_not_press_a_thing_through_its_support():
    places = block_and_finger(lambda tick: (0, max(0.03 - 0.002 * tick, 0.012), 0))
    assert places[:, 1].min() > 0.01 - 0.002


def test_a_finger_still_pushes_a_thing_along_its_support():
    places = block_and_finger(lambda tick: (-0.05 + 0.001 * tick, 0.012, 0))
    assert places[-1, 0] > 0.05


def test_a_thing_that_skin_has_stopped_pushing_does_not_fall_through_it():
    world = World()
    world.add(
        ball := Thing("Ball", primitive("sphere", np.full(3, 0.035), Material()), rigid(position=(0, 1, 0)), 0.1, False)
    )
    world.let_go(ball)
    palm, world._physics._unpushed[ball] = np.array([[*(ball.centre - (0, 0.09, 0)), 0.05]]), 0.6
    for _ in range(30):
        world.step(lambda box: palm, 1 / 60)
        assert np.linalg.norm(ball.centre - palm[0, :3]) > 0.085 - 0.0061
    assert world.is_moving(ball)
