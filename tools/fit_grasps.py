"""Write grasp_db/feix and grasp_db/cutkosky from the glove recordings: python tools/fit_grasps.py GLOVES

1. The held posture is the end of a trial, and the opening is the moment on the way when the fingers are straightest.
   Each is the median over people of each person's median.
2. Fourteen sensors are flexions, and are taken as they are. The two at the thumb's root are calibrated, in degrees:
   opposition = 0.9 × CMC + 15, and flexion = 1.25 × ABD − 24. The glove has no finger spread, so
   `tools/grasp_recipes.py` gives it, with the surfaces and a typical prop.
3. A least-squares fit on the built-in hand moves the prop freely, and the joints as little as it can, until the named
   surfaces meet the prop, nothing passes through it, and the idle digits are clear. It changes the 16 measured angles
   by 3° to 12° RMS. Where the prop ends up is the type's `object`.
4. `start` and `end` lie on a line through the fitted posture. A finger closes from people's opening, widened where that
   leaves too little room. People's thumbs swing in from the side, so a thumb, or a finger that presses sideways,
   instead comes straight at the prop.
"""

from __future__ import annotations

import argparse
from pathlib import Path

import numpy as np
from glove_postures import Habit, posture_of, read_habits
from grasp_fitting import Fit, fit
from grasp_recipes import CUTKOSKY, FEIX, PLATFORM, Recipe

from vhuman.body.hand import LINKS, Hand
from vhuman.body.hand_model import fit_hand
from vhuman.body.hanim import angle_names
from vhuman.body.human import build_human
from vhuman.body.postures import RELAXED_HAND, hand_posture

DATABASE = Path(__file__).resolve().parent.parent / "grasp_db"


def _posture(tag: str, posture: np.ndarray) -> list[str]:
    lines = []
    for link, angles in zip(LINKS[1:], np.rint(np.degrees(posture)).astype(int), strict=True):
        named = zip(angle_names(f"r_{link}"), angles, strict=False)
        given = " ".join(f'{name}="{angle}"' for name, angle in named if angle or name == "flexion")
        lines.append(f'  <joint name="{link}" {given}/>')
    return [f"<{tag}>", *lines, f"</{tag}>"]


def _elements(*pairs: tuple[str, object]) -> list[str]:
    return [f"<{tag}>{text}</{tag}>" for tag, text in pairs if text]


def _counterparts(**names: str) -> list[str]:
    same = [f"{taxonomy}:{name}" for taxonomy, name in names.items() if name[0] != "~"]
    similar = [f"{taxonomy}:{name[1:]}" for taxonomy, name in names.items() if name[0] == "~"]
    return _elements(("matches", " ".join(same)), ("resembles", " ".join(similar)))


def _body(recipe: Recipe, fitted: Fit) -> list[str]:
    surfaces, lie = {**({recipe.rests_on: "pad"} if recipe.rests_on else {}), **recipe.surfaces}, fitted.lie
    lines = _elements(("strength", recipe.strength), ("wraps", recipe.wraps and "true"), ("rests-on", recipe.rests_on))
    for surface in dict.fromkeys(surfaces.values()):
        links = " ".join(link for link in LINKS if surfaces.get(link) == surface)
        lines.append(f'<touches with="{surface}">{links}</touches>'.replace(' with="pad"', ""))
    lines += _elements(("keeps-clear", recipe.clear), ("finger-group", recipe.group))
    at, through, along = (" ".join(f"{x + 0:g}" for x in v.round(2)) for v in (lie.at, lie.across, lie.along))
    lines.append(f'<object at="{at}" across="{through}" along="{along}" width="{lie.width:.2f}"/>')
    return [*lines, *_posture("start", fitted.start), *_posture("end", fitted.end)]


def _write(folder: Path, taxonomy: str, number: int, category: str, comment: str, lines: list[str]) -> None:
    lines = [*_elements(("taxonomy", taxonomy), ("category", category), ("number", number)), *lines]
    path = folder / taxonomy / f"{number:02}-{category}.xml"
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_suffix(".part")
    draft.write_text(
        "\n".join([f"<!-- {comment} -->", '<grasp version="1">', *(f"  {x}" for x in lines), "</grasp>\n"])
    )
    draft.replace(path)


def write_type(folder: Path, hand: Hand, recipe: Recipe, habit: Habit) -> Fit:
    """Fit one of Feix's types, and write it and its counterpart of Cutkosky's."""
    fitted = fit(hand, recipe, posture_of(habit.opening, recipe.spread), posture_of(habit.held, recipe.spread))
    comment = (
        f"{recipe.about}\n     People's median posture in the HUST data set (Liu, Xiong, Xiong and Huang, 2016), "
        f"corrected by {fitted.correction:.0f} degrees RMS\n     to hold its prop. Written by tools/fit_grasps.py."
    )
    number, body, cutkosky = recipe.number, _body(recipe, fitted), recipe.cutkosky or CUTKOSKY[recipe.number - 1]
    others = _counterparts(schlesinger=recipe.schlesinger, cutkosky=cutkosky)
    _write(folder, "feix", number, recipe.category, comment, others + body)
    if not recipe.cutkosky:
        others = _counterparts(schlesinger=recipe.schlesinger, feix=recipe.category)
        _write(folder, "cutkosky", number, cutkosky, comment, others + body)
    return fitted


def write_platform(folder: Path) -> None:
    flat = {f"{finger}1": {"spread": s} for finger, s in (("index", 5), ("ring", -4), ("pinky", -10))}
    reason = "a platform push is a flat hand that only pushes or supports, so it cannot take hold of anything"
    lines = [
        *_elements(("cannot-lift", reason), ("strength", 200), ("rests-on", "palm")),
        *_elements(("touches", "palm index3 middle3 ring3 pinky3"), ("finger-group", "index middle ring pinky")),
        *_posture("start", 0.15 * RELAXED_HAND + hand_posture(flat)),
        *_posture("end", 0.15 * RELAXED_HAND + hand_posture(flat)),
    ]
    comment = "A flat hand under a tray, or on a door. The gloves do not have it. Written by tools/fit_grasps.py."
    _write(folder, "cutkosky", PLATFORM, CUTKOSKY[PLATFORM - 1], comment, lines)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gloves", type=Path, help="the folder with subject-01.csv.gz and so on")
    parser.add_argument("numbers", type=int, nargs="*", help="Feix numbers; by default all")
    parser.add_argument("--into", type=Path, default=DATABASE)
    arguments = parser.parse_args()
    habits, hand = read_habits(arguments.gloves), fit_hand(build_human(height=1.75), "r")
    recipes = [recipe for recipe in FEIX if recipe.number in arguments.numbers or not arguments.numbers]
    if missing := [recipe.number for recipe in recipes if recipe.number not in habits]:
        parser.error(f"{arguments.gloves} has no subject-*.csv.gz with grasp {missing[0]}")
    for recipe in recipes:
        fitted = write_type(arguments.into, hand, recipe, habits[recipe.number])
        print(f"{recipe.number:2} {recipe.category:24}{fitted.correction:3.0f}° RMS, gap {1000 * fitted.gap:.1f} mm")
    write_platform(arguments.into)


if __name__ == "__main__":
    main()
