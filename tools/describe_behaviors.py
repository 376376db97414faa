"""Print docs/behaviors.md from the behaviors' docstrings and declared parameters.

python tools/describe_behaviors.py > docs/behaviors.md
"""

from __future__ import annotations

import inspect
from collections.abc import Iterable
from typing import Any

from vhuman.behaviors.behavior import Behavior
from vhuman.behaviors.catalogue import shipped_behaviors
from vhuman.behaviors.hand_behavior import HandBehavior
from vhuman.behaviors.parameters import Parameter
from vhuman.body.hanim import RANGES

HEAD = """<!-- Written by tools/describe_behaviors.py. Edit the behavior's class, and run that. -->
# Behaviors

A behavior is one step of a [plan](plans.md). Positions are in the world, in metres.

```xml
<behavior type="Lift">
  <param name="height">0.2</param>
  <param name="end">1.5</param>
</behavior>
```

Every behavior takes these. Without `end`, a movement takes as long as a person would.
"""
JOINTS = {
    "spine": "the spine: `vl…` and `vt…`, which share the range",
    "neck": "the neck: `vc…` and `skullbase`, which share the range",
    **{f"finger{k}": f"`r_index{k}`, `r_middle{k}`, `r_ring{k}`, `r_pinky{k}`" for k in (1, 2, 3)},
}


def table(parameters: Iterable[Parameter[Any]]) -> str:
    rows = [f"| {' or '.join(f'`{name}`' for name in (p.name, *p.also))} | {p.about} |\n" for p in parameters]
    return "".join(["| Parameter | Meaning |\n|---|---|\n", *rows]) if rows else ""


def reference() -> str:
    shared = Behavior.parameters()
    parts = [HEAD, table(shared)]
    for behavior in shipped_behaviors():
        own = [parameter for parameter in behavior.parameters() if parameter not in shared]
        own.sort(key=lambda parameter: parameter is HandBehavior.hand)
        parts += [f"## {behavior.__name__}\n", f"{inspect.getdoc(behavior)}\n", table(own)]
    rows = [
        f"| {JOINTS.get(kind, f'`r_{kind}`')} | "
        + ", ".join(f"`{name}` {low} to {high}" for name, (low, high) in angles.items())
        + " |\n"
        for kind, angles in RANGES.items()
        if kind != "root"
    ]
    parts += [
        "## Joint angles\n",
        "For `Posture`. An angle means the same on the left (`l_`) as on the right.\n",
        "".join(["| Joint | Degrees |\n|---|---|\n", *rows]),
    ]
    return "\n".join(filter(None, parts))


if __name__ == "__main__":
    print(reference(), end="")
