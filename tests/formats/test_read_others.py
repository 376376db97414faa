"""Reading BVH, H-Anim X3D and FBX."""

import base64
import re

import numpy as np
import pytest
from performances import played, real
from recordings import image
from scipy.spatial.transform import Rotation

from vhuman.formats.reading import read_asset
from vhuman.support.errors import InputError

BVH = """HIERARCHY
ROOT Hips
{
  OFFSET 0 9 0
  CHANNELS 6 Xposition Yposition Zposition Yrotation Xrotation Zrotation
  JOINT Left Leg {
    OFFSET 1 0 0
    CHANNELS 6 Zrotation Xposition Yrotation Yposition Xrotation Zposition
    End Site
    {
      OFFSET 0 -4.5 0
    }
  }
}
MOTION
Frames: 2
Frame Time: 0.5
0 9 0 0 0 0 0 1 0 0 0 0
1 8 3 10 20 30 40 2 50 0 60 0
"""

X3D = """<?xml version="1.0" encoding="UTF-8"?>
<X3D version='4.0'><Scene><Transform translation='0 0 5'>
<HAnimHumanoid name='Jo' scale='2 2 2'>
 <HAnimJoint DEF='Root' name='humanoid_root' center='0 1 0' translation='7 7 7' containerField='skeleton'
   skinCoordIndex='0 1' skinCoordWeight='1 1'>
  <HAnimJoint DEF='Wrist' name='l_radiocarpal' center='1 1 0' rotation='1 0 0 1' skinCoordIndex='2' skinCoordWeight='1'>
   <HAnimSegment><Transform translation='2 1 0'><Shape><Box size='0.2 0.2 0.2'/></Shape></Transform></HAnimSegment>
   <HAnimSite><Shape><Sphere/></Shape></HAnimSite>
   <HAnimJoint name='l_carpometacarpal_2'><HAnimJoint name='l_metacarpophalangeal_2'/></HAnimJoint>
   <HAnimJoint name='l_carpometacarpal_1'/>
  </HAnimJoint>
 </HAnimJoint>
 <HAnimJoint USE='Wrist' containerField='joints'/>
 <Coordinate DEF='Points' point='0 0 0, 1 0 0, 2 1 0' containerField='skinCoord'/>
 <Shape containerField='skin'>
  <Appearance><ImageTexture url='"gone.png" "skin.png"'/></Appearance>
  <IndexedFaceSet coordIndex='0 1 2' texCoordIndex='1 1 0'>
   <Coordinate USE='Points'/><TextureCoordinate point='0 0 1 0.75'/>
  </IndexedFaceSet>
 </Shape>
</HAnimHumanoid></Transform>
<TimeSensor DEF='Wave' cycleInterval='4'/>
<OrientationInterpolator DEF='Turn' key='0 1' keyValue='0 0 1 0, 0 0 1 1.5707963'/>
<ROUTE fromNode='Wave' fromField='fraction_changed' toNode='Turn' toField='set_fraction'/>
<ROUTE fromNode='Turn' fromField='value_changed' toNode='Wrist' toField='set_rotation'/>
</Scene></X3D>
"""

# In centimetres with Z up: a quad, half on a bone that rises by a metre in a second.
FBX = """; FBX 7.4.0 project file
FBXHeaderExtension: { FBXVersion: 7400 }
GlobalSettings: { Properties70: {
 P: "UpAxis", "int", "Integer", "",2
 P: "UpAxisSign", "int", "Integer", "",1
 P: "FrontAxis", "int", "Integer", "",1
 P: "FrontAxisSign", "int", "Integer", "",-1
 P: "CoordAxis", "int", "Integer", "",0
 P: "CoordAxisSign", "int", "Integer", "",1
 P: "UnitScaleFactor", "double", "Number", "",1
} }
Objects: {
 Model: 1, "Model::rig:Bone", "LimbNode" { Properties70: {
  P: "Lcl Translation", "Lcl Translation", "", "A",0,0,100
 } }
 Model: 2, "Model::Body", "Mesh" { }
 Geometry: 3, "Geometry::Quad", "Mesh" {
  Vertices: *12 { a: 0,0,0,100,0,0,100,0,200,0,0,200 }
  PolygonVertexIndex: *4 { a: 0,1,2,-4 }
  LayerElementUV: 0 {
   MappingInformationType: "ByPolygonVertex"
   ReferenceInformationType: "Direct"
   UV: *8 { a: 0,0,1,0,1,1,0,1 }
  }
 }
 Deformer: 4, "Deformer::Skin", "Skin" { }
 Deformer: 5, "SubDeformer::Bone", "Cluster" {
  Indexes: *2 { a: 2,3 }
  Weights: *2 { a: 1,1 }
  Transform: *16 { a: 1,0,0,0,0,1,0,0,0,0,1,0,0,0,-100,1 }
  TransformLink: *16 { a: 1,0,0,0,0,1,0,0,0,0,1,0,0,0,100,1 }
 }
 Material: 6, "Material::Cloth", "" { ShadingModel: "lambert" }
 Texture: 7, "Texture::Weave", "" { RelativeFilename: "C:\\art\\weave.tga" }
 Video: 8, "Video::Weave", "Clip" { Content: , "IMAGE" }
 AnimationStack: 9, "AnimStack::Rise", "" { }
 AnimationLayer: 10, "AnimLayer::Base", "" { }
 AnimationCurveNode: 11, "AnimCurveNode::T", "" { }
 AnimationCurve: 12, "AnimCurve::", "" {
  KeyTime: *2 { a: 0,46186158000 }
  KeyValueFloat: *2 { a: 100,200 }
  KeyAttrFlags: *1 { a: 4 }
  KeyAttrDataFloat: *4 { a: 0,0,0,0 }
  KeyAttrRefCount: *1 { a: 2 }
 }
}
Connections: {
 C: "OO",1,0
 C: "OO",2,0
 C: "OO",3,2
 C: "OO",4,3
 C: "OO",5,4
 C: "OO",1,5
 C: "OO",6,2
 C: "OP",7,6, "DiffuseColor"
 C: "OO",8,7
 C: "OO",10,9
 C: "OO",11,10
 C: "OP",11,1, "Lcl Translation"
 C: "OP",12,11, "d|Z"
}
""".replace("IMAGE", base64.b64encode(image("TGA")).decode())


def read(folder, name, text, encoding="utf-8"):
    (folder / name).write_bytes(text.encode(encoding))
    return read_asset(folder / name)


@pytest.mark.parametrize(("ending", "encoding"), [("\n", "utf-8"), ("\r\n", "utf-8-sig"), ("\r", "utf-16")])
def test_bvh_channels_come_in_any_order_and_positions_replace_offsets(tmp_path, ending, encoding):
    asset = read(tmp_path, "walk.bvh", BVH.replace("\n", ending), encoding)
    assert (asset.names, asset.duration("walk")) == (("Hips", "Left Leg", "Left Leg_End"), 0.5)
    hips, leg = Rotation.from_euler("YXZ", [10, 20, 30], True), Rotation.from_euler("ZYX", [40, 50, 60], True)
    knee = np.array([1, 8, 3]) + hips.apply([2, 0, 0])
    expected = [[1, 4.5, 0], knee + (hips * leg).apply([0, -4.5, 0])]
    np.testing.assert_allclose(played(asset, [0, 0.5])[:, 2, :3, 3], expected, atol=1e-5)


def test_a_bvh_with_fewer_frames_than_it_says_warns(tmp_path, caplog):
    assert len(read(tmp_path, "walk.bvh", BVH.replace("Frames: 2", "Frames: 900000000")).key_times()) == 2
    assert "but has 2" in caplog.text


@pytest.mark.parametrize("name", ["02_04.bvh", "brekel-fingers.bvh"])
def test_real_motion_capture_keeps_its_bones_whole(name):
    asset = read_asset(real(f"mocap/{name}"))
    times = asset.key_times()
    lengths = np.linalg.norm(asset.sample(0, times[::20])[:, 1:, :3, 3], axis=-1)
    rest = np.linalg.norm(asset.local_matrices()[1:, :3, 3], axis=-1)
    assert len(times) > 50 and np.median(np.abs(lengths - rest)) < 0.05 * np.median(rest)


def test_x3d_rests_in_the_neutral_pose_and_turns_about_centres(tmp_path):
    (tmp_path / "skin.png").write_bytes(image("PNG"))
    asset = read(tmp_path, "jo.x3d", X3D)
    assert list(asset.humanoid) == ["HumanoidRoot", "l_wrist", "l_index0", "l_index1", "l_thumb1"]
    segment, skin = asset.skinned_surfaces()  # the site's marker is no part of the body
    rest, waving = asset.world_matrices(), played(asset, [4], "Wave")[0]
    for world, tip in ((rest, [4, 2, 5]), (waving, [16, 18, 19])):
        np.testing.assert_allclose(skin.posed(world).vertices[skin.surface.faces[0, 2]], tip, atol=1e-5)
        np.testing.assert_allclose(segment.posed(world).vertices.mean(0), tip, atol=1e-5)
    np.testing.assert_allclose(skin.surface.uv[skin.surface.faces[0]], [[1, 0.25], [1, 0.25], [0, 1]])
    assert skin.surface.material.texture[0, 0].tolist() == [200, 100, 0]


def test_an_absent_x3d_texture_only_warns(tmp_path, caplog):
    assert read(tmp_path, "jo.x3d", X3D).skinned_surfaces()[1].surface.material.texture is None
    assert "gone.png" in caplog.text


def wrist_angles(asset, times, clip=0):
    """Degrees about Z."""
    local = asset.sample(clip, times)[:, asset.humanoid["l_wrist"], :3, :3]
    return Rotation.from_matrix(local).as_rotvec(degrees=True)[:, 2]


def test_x3d_honours_its_units_of_angle_and_length(tmp_path):
    units = "<unit category='angle' conversionFactor='0.01745329252'/><unit category='length' conversionFactor='0.01'/>"
    asset = read(tmp_path, "jo.x3d", X3D.replace("<Scene>", f"<head>{units}</head><Scene>").replace("1.5707963", "30"))
    assert wrist_angles(asset, [4]) == pytest.approx([30])
    assert asset.skinned_surfaces()[1].posed(asset.world_matrices()).vertices.max(0) == pytest.approx(
        [0.04, 0.02, 0.05]
    )


def test_a_repeated_x3d_key_is_a_jump(tmp_path):
    keys = "key='0 0.5 0.5 1' keyValue='0 0 1 0, 0 0 1 0, 0 0 1 1, 0 0 1 1'"
    asset = read(tmp_path, "jo.x3d", X3D.replace("key='0 1' keyValue='0 0 1 0, 0 0 1 1.5707963'", keys))
    assert wrist_angles(asset, [1, 1.999, 2, 2.001, 4]) == pytest.approx([0, 0, 57.3, 57.3, 57.3], abs=0.01)
    assert (np.diff(asset.key_times()) > 0).all()


MOTION = """<HAnimMotion name='Nod' frameDuration='0.5' joints='humanoid_root, IGNORED, l_wrist'
 channels='2 Xposition Yrotation, 1 Xrotation, 3 Zrotation Xrotation Yrotation' values='0 0 9 0 0 0, 3 0 9 30 0 0'/>"""


def test_an_hanim_motion_is_a_clip_in_degrees(tmp_path):
    asset = read(tmp_path, "jo.x3d", X3D.replace("</HAnimHumanoid>", f"{MOTION}</HAnimHumanoid>"))
    assert (asset.animation_names, asset.duration("Nod")) == (("Wave", "Nod"), 0.5)
    assert wrist_angles(asset, [0, 0.25, 0.5], "Nod") == pytest.approx([0, 15, 30], abs=1e-4)
    assert asset.sample("Nod", [0.5])[0, asset.humanoid["HumanoidRoot"], :3, 3] == pytest.approx([3, 1, 0])
    muted = MOTION.replace("name=", "channelsEnabled='true true true false true true' name=")
    asset = read(tmp_path, "jo.x3d", X3D.replace("</HAnimHumanoid>", f"{muted}</HAnimHumanoid>"))
    assert wrist_angles(asset, [0.5], "Nod") == pytest.approx([0])


@pytest.mark.parametrize(("tag", "indices"), [("IndexedFaceSet", "coordIndex"), ("IndexedTriangleSet", "index")])
def test_an_x3d_skin_needs_no_shape_around_it(tmp_path, tag, indices):
    bare = f"<{tag} containerField='skin' {indices}='0 1 2'><Coordinate USE='Points'/></{tag}>"
    asset = read(tmp_path, "jo.x3d", re.sub("(?s)<Shape containerField.*</Shape>", bare, X3D))
    skin = asset.skinned_surfaces()[1]
    assert skin.posed(played(asset, [4], "Wave")[0]).vertices.max(0) == pytest.approx([16, 18, 19])


def test_fbx_arrives_in_metres_with_its_skin_texture_and_take(tmp_path):
    asset = read(tmp_path, "quad.fbx", FBX)
    (skin,) = asset.skinned_surfaces()
    assert "rig:Bone" in asset.names and skin.surface.material.texture[0, 0].tolist() == [200, 100, 0]
    order = np.argsort(skin.surface.vertices @ [1, 0, 1])[[0, 1, 3, 2]]
    for world, top in ((asset.world_matrices(), 2), (played(asset, [0.5], "Rise")[0], 2.5)):
        np.testing.assert_allclose(
            skin.posed(world).vertices[order], [[0, 0, 0], [1, 0, 0], [1, top, 0], [0, top, 0]], atol=1e-5
        )
    np.testing.assert_allclose(skin.surface.uv[order], [[0, 1], [1, 1], [1, 0], [0, 0]])


LAUGHS = "<Group DEF='g0'/>" + "".join(
    f"<Group DEF='g{k + 1}'>" + f"<Group USE='g{k}'/>" * 9 + "</Group>" for k in range(9)
)


@pytest.mark.parametrize(
    ("kind", "old", "new", "message"),
    [
        ("bvh", "60 0\n", "60", ":19: has 11 numbers"),
        ("bvh", " 50 ", " nan ", ":19: expected a finite number"),
        ("bvh", "4.5", "4,5", ":11: .*decimal comma"),
        ("bvh", "6 Zrotation", "6 Zrotate", ":8: .*Did you mean 'Zrotation'"),
        ("bvh", "6 Zrotation", "600000000 Zrotation", ":9: unknown channel"),
        ("bvh", "}\nMOTION", "MOTION", ":14: .*Check the braces"),
        ("bvh", "Time: 0.5", "Time: 0", ":17: the frame time"),
        ("bvh", BVH[90:], "", ":5: "),
        ("x3d", "</Scene></X3D>", "", r":2\d: bad XML"),
        ("x3d", "coordIndex='0 1 2'", "coordIndex='0 1 3'", ":17: .*uses point 3"),
        ("x3d", "2 1 0' cont", "2 NaN 0' cont", ":14: .*not finite"),
        ("x3d", "center='1 1 0'", "center='1,5 1,0 0,0'", ":6: .*takes a point"),
        ("x3d", "USE='Points'", "USE='Pints'", ":18: .*nothing has that DEF"),
        ("x3d", "skinCoordWeight='1 1'", "skinCoordWeight='1'", ":5: .*1 weights for 2 points"),
        ("x3d", "<HAnimSegment>", "<HAnimSegment><Group DEF='g'><Group USE='g'/></Group>", ":7: .*contains itself"),
        ("x3d", "<HAnimSegment>", "<HAnimSegment>" + LAUGHS, ":7: .*past the limits"),
        ("x3d", "<X3D ", "<!DOCTYPE X3D [<!ENTITY a 'b'>]><X3D ", ": declares entities"),
        ("x3d", "</HAnimH", MOTION.replace("IGNORED,", "") + "</HAnimH", r":2\d: .*names 2 joints"),
        ("x3d", "HAnimHumanoid", "Group", ": holds no <HAnimHumanoid>"),
        ("fbx", FBX[900:], "", ": cannot be read as FBX"),
        ("fbx", "a: 0,0,0,100", "a: 0,1e999,0,100", ": .*not finite"),
        ("blend", "", "", ": cannot read .* Export it as one of"),
    ],
    ids=lambda value: value[:24],
)
def test_a_fault_is_named_with_its_line(tmp_path, kind, old, new, message):
    text = {"bvh": BVH, "x3d": X3D}.get(kind, FBX)
    with pytest.raises(InputError, match=rf"bad\.{kind}{message}"):
        read(tmp_path, f"bad.{kind}", text.replace(old, new))
