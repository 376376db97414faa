"""Keying a bake on the user's own armature and object."""

import math

import bpy
from mathutils import Matrix


def apply_to_armature(armature, name, baked, rig, first):
    """As a new action. Returns each bone's matrices in the world."""
    data, to_armature, worlds = armature.animation_data_create(), armature.matrix_world.inverted(), {}
    if data.action:
        data.action.use_fake_user = True  # or Blender would drop it when the file is saved
    data.action = bpy.data.actions.new(name)
    for bone in armature.data.bones:  # parents come first
        rest = armature.matrix_world @ bone.matrix_local
        if bone.name in baked.bones and bone.name in rig.bones:
            back = rig.world(rig.bones[bone.name])[0].inverted()
            worlds[bone.name] = [matrix @ back @ rest for matrix in baked.world(baked.bones[bone.name])]
        else:
            worlds[bone.name] = [rest] * len(baked.times)
        for frame, world in enumerate(worlds[bone.name]):
            above = {}
            if bone.parent:
                above = {"parent_matrix": to_armature @ worlds[bone.parent.name][frame]}
                above["parent_matrix_local"] = bone.parent.matrix_local
            basis = bone.convert_local_to_pose(to_armature @ world, bone.matrix_local, invert=True, **above)
            _key(armature.pose.bones[bone.name], basis, first + frame)
    return worlds


def constrain_prop(prop, armature, bones, baked, first):
    """With a Child Of from the grasp on. Its own keys have only the rest, such as its turn in the fingers."""
    to_basis = prop.matrix_basis @ prop.matrix_world.inverted()
    wanted = [motion @ prop.matrix_world for motion in baked.motion_of("Prop")]
    mark = [mark for mark in baked.marks if mark["kind"] == "grasp" and mark["bone"] in bones][-1]
    hand, taken = bones[mark["bone"]], math.ceil(mark["time"] * baked.fps)
    link = prop.constraints.new("CHILD_OF")
    link.name, link.target, link.subtarget, link.set_inverse_pending = "vhuman", armature, mark["bone"], False
    link.inverse_matrix = hand[-1].inverted() @ wanted[-1] @ prop.matrix_world.inverted()
    for frame, influence in ((taken - 1, 0), (taken, 1)):
        link.influence = influence
        link.keyframe_insert("influence", frame=first + frame)
    for frame, world in enumerate(wanted):
        carried = hand[frame] @ link.inverse_matrix if frame >= taken else Matrix()
        _key(prop, to_basis @ carried.inverted() @ world, first + frame)


def _key(owner, basis, frame):
    owner.location, turn, _ = basis.decompose()
    if owner.rotation_mode == "QUATERNION":
        turn.make_compatible(owner.rotation_quaternion)
        path, owner.rotation_quaternion = "rotation_quaternion", turn
    elif owner.rotation_mode == "AXIS_ANGLE":
        path, owner.rotation_axis_angle = "rotation_axis_angle", (turn.angle, *turn.axis)
    else:
        path, owner.rotation_euler = "rotation_euler", turn.to_euler(owner.rotation_mode, owner.rotation_euler)
    for name in ("location", path):
        owner.keyframe_insert(name, frame=frame)
