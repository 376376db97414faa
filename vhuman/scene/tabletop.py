"""The scene for one object and no scene file: it stands on a table that suits the character."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import numpy as np

from .handles import Character
from .scene import Scene

TABLE = "Table"


def lay_table(scene: Scene, body: Character, file: Path, aside: float, ahead: float = 0.8, **facts: Any) -> str:
    """`aside` is to the left and `ahead` forward, in arm lengths. Returns the object's name."""
    shoulder, elbow, wrist = (body.joint(f"r_{part}")[0] for part in ("shoulder", "elbow", "wrist"))
    arm, top = shoulder[1] - wrist[1], (elbow[1] + 2 * wrist[1]) / 3
    if (bulk := body._actor.anatomy.bulk).is_stout:  # clear of the belly and the toes, with the object near the edge
        arm = float(np.linalg.norm(shoulder - wrist))
        ahead, aside = ahead - 0.08, aside + np.sign(aside) * bulk.side / arm
    scene.add_object(
        TABLE, box=(2 * (arm + bulk.side), top, 1.2 * arm), position=(0, top / 2, 1.1 * arm + bulk.front), fixed=True
    )
    name = "Object" if file.stem.strip().lower() in ("", "body", "table", "floor") else file.stem.strip()
    facts["annotation" if file.suffix.lower() == ".xml" else "model"] = file
    scene.add_object(name, position=(aside * arm, 0, ahead * arm + bulk.front), on=TABLE, **facts)
    return name
