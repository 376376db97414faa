"""The plan generator: a demonstration as a plan that can be read, edited and run."""

from __future__ import annotations

import textwrap
from collections.abc import Iterable
from pathlib import Path

from lxml import etree

from vhuman.grasping.database import GraspDatabase
from vhuman.plans.database import PlanDatabase
from vhuman.plans.plan import Call, Control, Group, Plan
from vhuman.scene.arguments import PathLike
from vhuman.support.errors import InputError
from vhuman.support.files import replacing
from vhuman.support.xml import FORMAT_VERSION, key

from .composer import PLANS, Composer, Step
from .episodes import Episode, episodes_of
from .generalisation import generalised
from .imitator import Events, demonstration_in, files_of
from .scheduler import bouts_of


def generate_plan(
    events: Events,
    output: PathLike,
    *,
    low_level: bool = True,
    pauses: bool = False,
    plans: Iterable[PathLike] = (),
    grasps: Iterable[PathLike] = (),
) -> dict[str, str]:
    """Write a plan that is named after its file. Returns its variables, each with the object that it defaults to."""
    path = Path(output)
    if path.suffix.lower() != ".xml":
        raise InputError("a plan is an XML file. End its name with .xml.", path)
    if key(path.stem) in map(key, PLANS.values()):
        raise InputError(f"the plan calls {path.stem}, and so cannot have that name. Choose another.", path)
    database = GraspDatabase(map(Path, grasps))
    episodes = generalised([episodes_of(demonstration_in(file), database) for file in files_of(events)])
    names = {name: name for episode in episodes for name in episode.names}
    plan = Composer(PlanDatabase(map(Path, plans)), names, low_level, keeps_pauses=pauses).compose(
        path.stem, bouts_of(episodes)
    )
    with replacing(path) as file:
        file.write(_plan_xml(plan, " ".join(map(_told, episodes))))
    return {value.name: value.text for value in plan.defaults.values()}


def _told(episode: Episode) -> str:
    doings = ", ".join(" ".join(filter(None, (action.type, action.target))) for action in episode.actions)
    if episode.actions and episode.placement is None:
        return f"With {episode.object}: {doings}."
    return f"With {episode.object}: {doings}. {_placed(episode)}" if doings else _placed(episode)


def _placed(episode: Episode) -> str:
    placement = episode.placement
    if placement is None:
        return f"Take {episode.object}{', and let go' if episode.release else ''}."
    where = [f"{word} {name}" for word, name in (("on", placement.onto), ("beside", placement.beside)) if name]
    return f"Put {episode.object} {', '.join(where) or 'back'}."


def _plan_xml(plan: Plan, description: str) -> bytes:
    root = etree.Element("plan", version=str(FORMAT_VERSION))
    etree.SubElement(root, "name").text = plan.name
    etree.SubElement(root, "description").text = _wrapped(description, 1)
    for value in plan.defaults.values():
        etree.SubElement(root, "variable", name=value.name, default=value.text)
    for step in plan.body.steps:
        _add(root, step, 1)
    return etree.tostring(root, pretty_print=True, encoding="utf-8")


def _add(parent: etree._Element, step: Step | Control, depth: int) -> None:
    assert not isinstance(step, Control), "a demonstration has no conditions or loops"
    if isinstance(step, Group):
        element = etree.SubElement(parent, "parallel" if step.parallel else "sequential")
        for inner in step.steps:
            _add(element, inner, depth + 1)
        return
    if isinstance(step, Call):
        element = etree.SubElement(parent, "call", plan=step.plan.text)
    else:
        element = etree.SubElement(parent, "behavior", type=step.behavior.__name__)
    for value in step.arguments.values():
        text = _wrapped(value.text, depth + 1) if value.name in ("prefer-posture", "path") else value.text
        etree.SubElement(element, "param", name=value.name).text = text


def _wrapped(text: str, depth: int) -> str:
    lines, indent = textwrap.wrap(text, 100, break_on_hyphens=False, break_long_words=False), "\n" + "  " * depth
    return text if len(lines) == 1 else "".join(f"{indent}  {line}" for line in lines) + indent
