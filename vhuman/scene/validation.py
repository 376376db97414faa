"""Validating any of the XML files without running anything."""

from __future__ import annotations

from pathlib import Path

import numpy as np

from ..formats.meshes import read_mesh
from ..grasping.database import GraspDatabase, read_grasp
from ..grasping.pins import read_pin
from ..plans.database import PlanDatabase
from ..plans.plan import read_plan
from ..plans.variables import variables_of
from ..support.xml import read_xml
from ..world.annotation import read_annotation
from .scene import Scene
from .task_requests import check_plan


def check_file(path: Path, plans: list[Path], grasps: list[Path]) -> str:
    """Raises `InputError`, or says what the file holds."""
    root = read_xml(path, "scene", "plan", "annotated-object", "grasp", "pinned-grasp")
    if root.is_("scene"):
        scene = Scene.load(path, plans=plans, grasps=grasps)
        counts = {"character": scene.characters, "object": scene.objects, "run": scene.tasks}
        summary = "a sound scene, with " + ", ".join(f"{len(v)} {k}{'s' * (len(v) != 1)}" for k, v in counts.items())
        parts = [f"{thing.name}{' (loose)' * (not thing._thing.fixed)}" for thing in scene.objects if "/" in thing.name]
        return "\n  ".join([summary, *parts])
    if root.is_("plan"):
        plan = read_plan(path)
        check_plan(Scene(grasps=grasps).add_character("Body"), plan)
        return f"a sound plan, {plan.name}, which takes: {', '.join(variables_of(plan, PlanDatabase(plans)).values())}"
    if root.is_("pinned-grasp"):
        return f"a sound pinned grasp, {read_pin(path, GraspDatabase(grasps), np.eye(3)).type.category}"
    if root.is_("grasp"):
        return f"a sound grasp type, {read_grasp(path).category}"
    model, database = read_annotation(path, read_mesh), GraspDatabase(grasps)
    for port in model.ports:
        if port.grasp_type:
            database.find(port.grasp_type, path)
    size = " × ".join(f"{100 * side:.1f}" for side in model.shape.bounds[1] - model.shape.bounds[0])
    return f"a sound object, {size} cm, with ports: {', '.join(port.name for port in model.ports) or 'none'}"
