"""Run by Blender: install the add-on, and press its button. Arguments: the zip, a rig, the command, the result."""

import json
import sys
from pathlib import Path

import bpy

archive, rig, command, result = sys.argv[-4:]
bpy.ops.wm.read_factory_settings(use_empty=True)
bpy.ops.preferences.addon_install(filepath=archive)
bpy.ops.preferences.addon_enable(module="vhuman_blender")
bpy.context.preferences.addons["vhuman_blender"].preferences.command = command
bpy.ops.import_scene.gltf(filepath=rig, disable_bone_shape=True)
armature = next(thing for thing in bpy.data.objects if thing.type == "ARMATURE")
top = armature
while top.parent:
    top = top.parent
top.location.x += 2
bpy.ops.mesh.primitive_cube_add(size=1, location=(2, -0.65, 0.45), scale=(1.2, 0.7, 0.9))
bpy.ops.mesh.primitive_cylinder_add(radius=0.033, depth=0.12, location=(1.8, -0.45, 0.96))
can, scene = bpy.context.object, bpy.context.scene
scene.vhuman.armature, scene.vhuman.prop = armature, can
assert bpy.ops.vhuman.pick_up() == {"FINISHED"}

found = {"action": armature.animation_data.action.name, "constraints": [own.type for own in can.constraints]}
skin = [thing for thing in bpy.data.objects if thing.find_armature() == armature]
for moment, frame in zip(("first", "last"), armature.animation_data.action.frame_range, strict=True):
    scene.frame_set(int(frame))
    graph = bpy.context.evaluated_depsgraph_get()
    inverse = can.matrix_world.inverted()
    points = [inverse @ own.matrix_world @ v.co for own in skin for v in own.evaluated_get(graph).data.vertices]
    gap = min(max(point.xy.length - 0.033, abs(point.z) - 0.06) for point in points)
    found[moment] = {"can": list(can.matrix_world.translation), "gap": gap}
Path(result).write_text(json.dumps(found))
