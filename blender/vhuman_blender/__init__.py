"""The Blender add-on: choose an armature and an object, and get an action in which the one picks up the other."""

import shutil
import subprocess
import tempfile
from pathlib import Path
from xml.etree import ElementTree

import bpy

from .actions import apply_to_armature, constrain_prop
from .baked import Baked

bl_info = {
    "name": "vhuman",
    "description": "Have a character pick up an object, with the fingers on it",
    "blender": (4, 2, 0),
    "location": "3D Viewport > Sidebar > vhuman",
    "category": "Animation",
}
_MOST_SECONDS = 900
_AROUND = 3.0  # metres from the object and the armature, within which other meshes are furniture


class Settings(bpy.types.PropertyGroup):
    armature: bpy.props.PointerProperty(name="Armature", type=bpy.types.Object, poll=lambda _, o: o.type == "ARMATURE")
    prop: bpy.props.PointerProperty(name="Object", type=bpy.types.Object, poll=lambda _, o: o.type == "MESH")
    hand: bpy.props.EnumProperty(
        name="Hand", items=[(name, name, "") for name in ("either", "RightHand", "LeftHand", "both")]
    )
    seed: bpy.props.IntProperty(name="Seed", min=0, description="Another seed gives another take")


class Preferences(bpy.types.AddonPreferences):
    bl_idname = __name__

    command: bpy.props.StringProperty(name="The vhuman command", subtype="FILE_PATH", default="vhuman")

    def draw(self, context):
        self.layout.prop(self, "command")


class PickUp(bpy.types.Operator):
    """Bake an action for the armature, and constrain the object to its hand"""

    bl_idname, bl_label, bl_options = "vhuman.pick_up", "Pick up", {"REGISTER", "UNDO"}

    @classmethod
    def poll(cls, context):
        return context.mode == "OBJECT" and bool(context.scene.vhuman.armature and context.scene.vhuman.prop)

    def execute(self, context):
        settings, render = context.scene.vhuman, context.scene.render
        if not (command := shutil.which(context.preferences.addons[__name__].preferences.command)):
            self.report({"ERROR"}, "The vhuman command was not found. Give its path in the add-on's preferences.")
            return {"CANCELLED"}
        with tempfile.TemporaryDirectory(prefix="vhuman-") as name:
            folder, fps = Path(name), render.fps / render.fps_base
            words = [command, "run", _write_scene(context, folder), "-o", folder / "out.anim.glb"]
            words += ["--fps", str(fps), "--seed", str(settings.seed)]
            try:
                done = subprocess.run(words, capture_output=True, text=True, errors="replace", timeout=_MOST_SECONDS)
            except subprocess.TimeoutExpired:
                self.report({"ERROR"}, f"vhuman took more than {_MOST_SECONDS} s.")
                return {"CANCELLED"}
            if done.returncode:
                self.report({"ERROR"}, done.stderr.strip()[-600:])
                return {"CANCELLED"}
            baked, rig = Baked(folder / "out.anim.glb"), Baked(folder / "rig.glb")
        for warning in done.stderr.splitlines():
            self.report({"WARNING"}, warning)
        first = context.scene.frame_current
        bones = apply_to_armature(settings.armature, f"Pick up {settings.prop.name}", baked, rig, first)
        constrain_prop(settings.prop, settings.armature, bones, baked, first)
        context.scene.frame_end = max(context.scene.frame_end, first + len(baked.times) - 1)
        return {"FINISHED"}


class Panel(bpy.types.Panel):
    bl_idname, bl_label, bl_category = "VHUMAN_PT_panel", "vhuman", "vhuman"
    bl_space_type, bl_region_type = "VIEW_3D", "UI"

    def draw(self, context):
        for name in ("armature", "prop", "hand", "seed"):
            self.layout.prop(context.scene.vhuman, name)
        self.layout.operator(PickUp.bl_idname)


def _write_scene(context, folder):
    settings, scene = context.scene.vhuman, ElementTree.Element("scene", version="1")
    armature, prop = settings.armature, settings.prop
    meshes = [o for o in context.visible_objects if o.type == "MESH" and o != prop]
    skin = [o for o in meshes if o.find_armature() == armature or o in armature.children_recursive]
    furniture = [o for o in meshes if o not in skin and not o.find_armature() and _is_near(o, [armature, prop])]
    ElementTree.SubElement(scene, "character", {"name": "Body", "model": "rig.glb", "as-modelled": "true"})
    ElementTree.SubElement(scene, "object", name="Prop", model="prop.glb")
    if furniture:
        ElementTree.SubElement(scene, "object", name="Level", model="level.glb", fixed="true", loose="")
    for name, objects in (("rig", [armature, *skin]), ("prop", [prop]), ("level", furniture)):
        if objects:
            _export(context, objects, folder / f"{name}.glb")
    run = ElementTree.SubElement(scene, "run", plan="pick-up")
    ElementTree.SubElement(run, "param", name="object", value="Prop")
    if settings.hand != "either":
        ElementTree.SubElement(run, "param", name="hand", value=settings.hand)
    ElementTree.ElementTree(scene).write(folder / "scene.xml", "utf-8")
    return folder / "scene.xml"


def _is_near(mesh, others):
    reach = _AROUND + max(mesh.dimensions)
    return any((mesh.matrix_world.translation - other.matrix_world.translation).length < reach for other in others)


def _export(context, objects, path):
    selected = context.selected_objects
    try:
        for other in context.view_layer.objects:
            other.select_set(other in objects)
        bpy.ops.export_scene.gltf(
            filepath=str(path), use_selection=True, export_apply=True, export_animations=False, export_materials="NONE"
        )
    finally:
        for other in context.view_layer.objects:
            other.select_set(other in selected)


_CLASSES = (Settings, Preferences, PickUp, Panel)


def register():
    for kind in _CLASSES:
        bpy.utils.register_class(kind)
    bpy.types.Scene.vhuman = bpy.props.PointerProperty(type=Settings)


def unregister():
    del bpy.types.Scene.vhuman
    for kind in _CLASSES[::-1]:
        bpy.utils.unregister_class(kind)
