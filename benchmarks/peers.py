"""Our limbs and hands, as other libraries take them."""

from pathlib import Path
from tempfile import TemporaryDirectory

from vhuman.animation.chain import AXIS, OFFSET, Chain
from vhuman.world.bullet import Bullet

_MASS = '<inertial><mass value="1"/><inertia ixx="1" iyy="1" izz="1" ixy="0" ixz="0" iyz="0"/></inertial>'


def urdf(joints) -> str:
    """From rows of a name, its parent's, an offset, and for a hinge its axis and limits. The root is `base`."""
    lines = [f'<link name="base">{_MASS}</link>']
    for name, parent, offset, *hinge in joints:
        turns = hinge and '<axis xyz="{} {} {}"/><limit lower="{}" upper="{}" effort="1" velocity="1000"/>'
        lines += [
            f'<link name="{name}">{_MASS}</link><joint name="to_{name}" type="{"revolute" if hinge else "fixed"}">',
            f'<parent link="{parent}"/><child link="{name}"/><origin xyz="{offset[0]} {offset[1]} {offset[2]}"/>',
            f"{turns.format(*hinge[0], *hinge[1]) if hinge else ''}</joint>",
        ]
    return "\n".join(['<robot name="ours">', *lines, "</robot>"])


def urdf_of(chain: Chain) -> str:
    names = ["base", *(f"link{k:02}" for k in range(len(chain)))]
    hinges = zip(names[1:], names, chain.hinges[:, OFFSET], chain.hinges[:, AXIS], chain.limits, strict=False)
    return urdf([*hinges, ("tip", names[-1], chain.hinges[-1, OFFSET])])


def in_pybullet(text: str) -> tuple[Bullet, int]:
    with TemporaryDirectory() as folder:
        (file := Path(folder, "ours.urdf")).write_text(text)
        return (bullet := Bullet()), bullet.loadURDF(str(file), useFixedBase=True)
