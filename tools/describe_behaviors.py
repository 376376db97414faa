"""Print docs/behaviors.md from the behaviors' docstrings and declared parameters.

python tools/describe_behaviors.py > docs/behaviors.md
"""

from __future__ import annotations

import inspect
from collections import Counter
from collections.abc import Iterable
from typing import Any

from vhuman.behaviors.behavior import Behavior
from vhuman.behaviors.catalogue import shipped_behaviors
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
COMMON = 4  # behaviors that share a parameter, from which on it is described once
JOINTS = {
    "spine": "the spine: `vl…` and `vt…`, which share the range",
    "neck": "the neck: `vc…` and `skullbase`, which share the range",
    **{f"finger{k}": f"`r_index{k}`, `r_middle{k}`, `r_ring{k}`, `r_pinky{k}`" for k in (1, 2, 3)},
}


def table(parameters: Iterable[Parameter[Any]]) -> str:
    rows = [f"| {' or '.join(f'`{name}`' for name in (p.name, *p.also))} | {p.about} |\n" for p in parameters]
    return "".join(["| Parameter | Meaning |\n|---|---|\n", *rows]) if rows else ""


def reference() -> str:
    shared, behaviors = Behavior.parameters(), shipped_behaviors()
    uses = Counter((p.name, p.about) for behavior in behaviors for p in behavior.parameters() if p not in shared)
    common: dict[str, Parameter[Any]] = {}
    for parameter in (p for behavior in behaviors for p in behavior.parameters()):
        if uses[parameter.name, parameter.about] >= COMMON:
            common.setdefault(parameter.name, parameter)
    parts = [HEAD, table(shared), "Many take these.\n", table(common.values())]
    for behavior in behaviors:
        own = [parameter for parameter in behavior.parameters() if parameter not in shared]
        usual = [p for p in own if p.name in common and p.about == common[p.name].about]
        also = f"Takes {', '.join(f'`{p.name}`' for p in usual)} as above.\n" * bool(usual)
        parts += [f"## {behavior.__name__}\n", f"{inspect.getdoc(behavior)}\n"]
        parts += [table(p for p in own if p not in usual), also]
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
