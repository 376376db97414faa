"""Finding the joints of a rig, and refusing what is no humanoid."""

import re
from dataclasses import replace

import numpy as np
import pytest
from disguises import DATA, T_POSE, Draft, human, needs_data
from PIL import Image
from typer.testing import CliRunner

from vhuman.body.hanim import DIGITS, kind
from vhuman.cli.main import app
from vhuman.geometry.transforms import rigid
from vhuman.rigs.limbs import LIMBS
from vhuman.rigs.mapping import map_bones
from vhuman.rigs.rig_loader import load_rig, read_mapped
from vhuman.support.errors import InputError

PARTS = "HumanoidRoot skullbase sternoclavicular shoulder elbow wrist hip knee ankle"
# Each tool's words for PARTS, the pattern of a name, the sides, and the pattern of a digit's bone.
CONVENTIONS = {
    "mixamo": ("Hips Head Shoulder Arm ForeArm Hand UpLeg Leg Foot", "mixamorig:{s}{p}", "Left Right", "Hand{D}{k}"),
    "unreal": ("pelvis head clavicle upperarm lowerarm hand thigh calf foot", "{p}_{s}", "l r", "{d}_0{k}"),
    "rigify": ("spine spine.006 shoulder upper_arm forearm hand thigh shin foot", "DEF-{p}.{s}", "L R", "f_{d}.0{k}"),
    "vroid": ("Hips Head Shoulder UpperArm LowerArm Hand UpperLeg LowerLeg Foot", "J_Bip_{s}_{p}", "L R", "{D}{k}"),
    "biped": ("Pelvis Head Clavicle UpperArm Forearm Hand Thigh Calf Foot", "Bip01 {s} {p}", "L R", "Finger{n}{k}"),
    "creator": ("Hip Head Clavicle Upperarm Forearm Hand Thigh Calf Foot", "CC_Base_{s}_{p}", "L R", "{D}{k}"),
    "daz": ("hip head Collar ShldrBend ForearmBend Hand ThighBend Shin Foot", "{s}{p}", "l r", "{D}{k}"),
}
EXPECTED = [name for name in human().skeleton.names if kind(name) not in (None, "eyeball_joint")]


def naming(convention):
    parts, pattern, sides, finger = CONVENTIONS[convention]
    words = dict(zip(PARTS.split(), parts.split(), strict=True))

    def name(joint):
        side, part = re.fullmatch("(?:([lr])_)?(.*)", joint).groups()
        if part[:-1] in DIGITS:
            word = finger.format(d=part[:-1], D=part[:-1].title(), n=DIGITS.index(part[:-1]), k=part[-1])
        else:
            word = words.get(part, f"Extra{human().skeleton.index.get(joint, 0)}")
        return pattern.format(s=sides.split()["lr".index(side)] if side else "", p=word)

    return name


def assert_mapped(draft, path, basis, expected=EXPECTED, mapping=None):
    found = read_mapped(path, mapping).found
    assert found.basis == basis
    assert {name: found.joints.get(name) for name in expected} == {name: draft.nodes[name] for name in expected}
    return found


@pytest.mark.parametrize("convention", CONVENTIONS)
def test_the_names_of_the_common_tools(convention, tmp_path):
    draft = Draft.of()
    assert_mapped(draft, draft.write(tmp_path / "a.glb", naming(convention)), "names")


def test_names_with_the_sides_exchanged_give_way_to_the_geometry(tmp_path):
    draft, name = Draft.of(), naming("unreal")
    path = draft.write(tmp_path / "a.glb", lambda n: name({"l_": "r_", "r_": "l_"}.get(n[:2], n[:2]) + n[2:]))
    assert_mapped(draft, path, "names")


@pytest.mark.parametrize("names", [None, naming("unreal")], ids=["shape", "names"])
@pytest.mark.parametrize("extra", ["tips", "metacarpals", "both", "skinned"])
def test_a_fourth_finger_bone_does_not_shift_the_mapping(extra, names, tmp_path):
    draft = Draft.of(T_POSE)
    draft = draft if extra == "metacarpals" else draft.with_tips()
    draft = draft if extra == "tips" else draft.with_metacarpals()
    if extra == "skinned":  # automatic weighting gives the tips the ends of the fingers
        for side, skin in zip("lr", draft.skins[-2:], strict=True):
            joints = skin.joints.copy()
            for tip in (f"{side}_{digit}3_tip" for digit in DIGITS):
                joints[np.linalg.norm(skin.surface.vertices - draft.at(tip), axis=1) < 0.008] = len(draft.order)
                draft.order.append(tip)
            draft.skins[draft.skins.index(skin)] = replace(skin, joints=joints)
    named = names and (lambda joint: names(joint.replace("3_tip", "4")))
    assert_mapped(draft, draft.write(tmp_path / "a.glb", named), "names" if names else "shape")


def test_a_flat_hierarchy_goes_by_its_names(tmp_path):
    draft, name = Draft.of().without("twist", "eye"), naming("unreal")
    draft.parents = {joint: parent and "HumanoidRoot" for joint, parent in draft.parents.items()}
    trunk = {"vl5": "spine_01", "vl1": "spine_02", "vt6": "spine_03", "vc7": "neck_01"}
    path = draft.write(tmp_path / "a.glb", lambda joint: trunk.get(joint) or name(joint))
    assert_mapped(draft, path, "names", [joint for joint in EXPECTED if "metatarsal" not in joint])


def test_rigifys_deforming_bones_are_found_among_its_controls(tmp_path):
    draft, name = Draft.of().without("twist", "eye"), naming("rigify")
    for joint, parent in list(draft.parents.items()):
        draft.frames[f"ORG {joint}"], draft.parents[f"ORG {joint}"] = draft.frames[joint], parent and f"ORG {parent}"
        draft.parents[joint] = f"ORG {joint}"
    path = draft.write(tmp_path / "a.glb", lambda n: name(n[4:]).replace("DEF", "ORG") if "ORG" in n else name(n))
    assert_mapped(draft, path, "names")


@pytest.mark.parametrize("count", [1, 2, 6, 20])
def test_any_number_of_spine_bones(count, tmp_path):
    draft = Draft.of().without("vl5", "vl1")
    for k in range(1, count):
        place = draft.at("HumanoidRoot") + (draft.at("vt6") - draft.at("HumanoidRoot")) * k / count
        draft.add(f"back{k}", draft.parents["vt6"], place, above="vt6")
    skeleton = load_rig(draft.write(tmp_path / "a.glb")).skeleton
    spine = [joint for joint, name in enumerate(skeleton.names) if kind(name) == "spine"]
    assert len(spine) == min(count, 17) and set(spine) <= set(skeleton.lineage(skeleton.index["l_wrist"]))
    assert np.degrees(skeleton.limits[spine, 0, 1].sum()) == pytest.approx(60)


def test_missing_fingers_and_segments(tmp_path):
    draft = Draft.of().without("pinky", "thumb3", "middle3", "sternoclavicular", "metatarsal")
    kept = [name for name in EXPECTED if name in draft.parents]
    assert list(assert_mapped(draft, draft.write(tmp_path / "a.glb"), "shape", kept).joints).count("r_pinky1") == 0


def test_a_second_pair_of_arms_is_refused_until_a_file_says_which(tmp_path):
    draft = Draft.of()
    for joint in [name for name in draft.parents if kind(name) in ("sternoclavicular", "shoulder", "elbow", "wrist")]:
        draft.frames[f"{joint}+"] = rigid(None, (0, -0.01, 0)) @ draft.frames[joint]
        draft.parents[f"{joint}+"] = "vl1" if "sterno" in joint else f"{draft.parents[joint]}+"
    for joint in [name for name in draft.parents if name[2:-1] in DIGITS]:
        draft.add(f"{joint}+", f"{draft.parents[joint]}+", draft.at(joint))
    hands = len(draft.order)
    draft.order += [f"{name}+" if f"{name}+" in draft.parents else name for name in draft.order]
    draft.skins += [replace(skin, joints=skin.joints + hands) for skin in draft.skins[-2:]]
    path = draft.write(tmp_path / "a.glb")
    with pytest.raises(InputError, match=r"(?s)ambiguous.*could each be.*Missing: l_shoulder.*a\.rig\.xml"):
        load_rig(path)
    lines = "".join(f'<joint name="{name}" bone="#{draft.nodes[name]}"/>' for name in LIMBS)
    (tmp_path / "a.rig.xml").write_text(f"<rig>{lines}</rig>")
    assert_mapped(draft, path, "the mapping file", LIMBS)


def test_a_body_with_no_legs_is_told_what_it_lacks(tmp_path):
    path = Draft.of().without("hip", "knee", "ankle", "metatarsal").write(tmp_path / "a.glb", naming("unreal"))
    with pytest.raises(InputError, match=r"(?s)no humanoid.*l_wrist = hand_l.*Missing: l_hip, l_knee.*<joint name"):
        load_rig(path)


@pytest.fixture(scope="module")
def unreal(tmp_path_factory):
    return Draft.of().write(tmp_path_factory.mktemp("rig") / "hero.glb", naming("unreal"))


def test_an_override_changes_one_joint_and_leaves_out_another(unreal, tmp_path):
    mapping = tmp_path / "m.xml"
    mapping.write_text('<rig><joint name="vc7" bone="head_"/><joint name="l_pinky3" bone=""/></rig>')
    before, after = read_mapped(unreal).found.joints, read_mapped(unreal, mapping).found.joints
    assert after == {k: v for k, v in before.items() if k not in ("skullbase", "l_pinky3")} | {
        "vc7": before["skullbase"]
    }


@pytest.mark.parametrize(
    ("entries", "message"),
    [
        ('name="l_wirst" bone="hand_l"', "Did you mean 'l_wrist'"),
        ('name="l_wrist" bone="hnad_l"', "Did you mean 'hand_l'"),
        ('name="l_wrist" bone=""', "needs a bone"),
        ('name="l_wrist" bone="hand_l"/><joint name="r_wrist" bone="hand_l"', "l_wrist already"),
        ('name="l_elbow" bone="hand_l"/><joint name="l_wrist" bone="lowerarm_l"', "l_elbow hangs from l_wrist"),
    ],
)
def test_a_wrong_override_is_explained(entries, message, unreal, tmp_path):
    (tmp_path / "m.xml").write_text(f"<rig><joint {entries}/></rig>")
    with pytest.raises(InputError, match=message):
        load_rig(unreal, mapping=tmp_path / "m.xml")


def test_the_command_prints_draws_and_writes_the_mapping(unreal, tmp_path):
    result = CliRunner().invoke(app, ["rig", str(unreal), "-o", str(tmp_path / "a.png"), "-o", str(tmp_path / "a.xml")])
    assert result.exit_code == 0 and re.search(r"r_index2 +index_02_r", result.output)
    assert np.asarray(Image.open(tmp_path / "a.png")).std() > 10
    again = read_mapped(unreal, tmp_path / "a.xml").found
    assert (again.basis, again.joints) == ("the mapping file", read_mapped(unreal).found.joints)


@needs_data
@pytest.mark.parametrize("path", sorted(DATA.glob("rigs/*")), ids=lambda path: path.name)
def test_shape_alone_finds_the_limbs_and_fingers_that_names_and_tables_do(path):
    mapped = read_mapped(path)
    by_shape = map_bones(replace(mapped.bones, names=("",) * len(mapped.bones.names)), {}, {}).joints
    digits = () if path.stem == "zombie" else DIGITS  # only their names tell its long, skinned tips from phalanges
    wanted = [name for name in mapped.found.joints if name in LIMBS or name[2:-1] in digits]
    assert {name: by_shape.get(name) for name in wanted} == {name: mapped.found.joints[name] for name in wanted}


@needs_data
@pytest.mark.parametrize("name", ["fox", "horse", "bird", "dragon", "shark", "snake", "spider"])
def test_animals_are_refused(name):
    with pytest.raises(InputError, match=r"no humanoid|ambiguous"):
        load_rig(DATA / "creatures" / f"{name}.glb")
