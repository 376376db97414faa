"""The examples run, and the manual is current."""

import inspect
import re
import runpy
import shlex
from itertools import pairwise

import pytest
import trimesh
import typer
from staging import REPOSITORY

import vhuman as vh
from vhuman.cli.main import app

DOCS = REPOSITORY / "docs"
PAGES = [REPOSITORY / "README.md", *sorted(DOCS.glob("*.md"))]
COMMANDS = typer.main.get_command(app).commands
FOLLOWED = {"script-an-npc": 3, "record-a-demonstration": 3, "replay-in-a-new-scene": 5, "grasping": 3}
FOLLOWED |= {"creatures": 2, "puppet": 1, "editing": 1, "pen": 2}
LIVE = {"view", "serve", "record", "calibrate", "vmc", "--device", "--right"}
WRITTEN = {"-o", "--save-grasp"}


@pytest.mark.parametrize("script", sorted((REPOSITORY / "examples").glob("*.py")), ids=lambda path: path.stem)
def test_an_example_runs(script, monkeypatch, tmp_path, capsys):
    monkeypatch.chdir(tmp_path)
    runpy.run_path(str(script), run_name="__main__")
    assert "succeeded" in capsys.readouterr().out


def test_the_behavior_reference_is_current():
    reference = runpy.run_path(str(REPOSITORY / "tools/describe_behaviors.py"))["reference"]()
    stale = (DOCS / "behaviors.md").read_text(encoding="utf-8") != reference
    assert not stale, "Run: python tools/describe_behaviors.py > docs/behaviors.md"


@pytest.mark.parametrize("page", ["scenes.md", "plans.md"])
def test_the_manuals_whole_files_pass_the_check(page, command, write):
    blocks = re.findall(r"```xml\n(<(?:scene|plan)\b.*?)```", (DOCS / page).read_text(encoding="utf-8"), re.S)
    ran = command("check", *(write(f"{k}.xml", block) for k, block in enumerate(blocks)))
    assert (ran.code, ran.err) == (0, "")


def test_the_python_page_names_the_whole_public_api():
    page = (DOCS / "python.md").read_text(encoding="utf-8")
    for name in vh.__all__:
        members = [member for member in vars(getattr(vh, name)) if not member.startswith("_")]
        assert [word for word in (name, *members) if not re.search(rf"[`.]{word}\b", page)] == []


def commands_in(text):
    """Each `vhuman` command of the text, as its words, and parsed as far as it can be without running."""
    for line in re.findall(r"(?m)^(?:Example: )?vhuman ([a-z]+ .*|grasps)$", text):
        name, *words = shlex.split(line.partition(" > ")[0], comments=True)
        COMMANDS[name].make_context(name, words[:])
        yield [name, *words]


def blocks_in(page):
    """With the line before each, and its language."""
    return re.findall(r"(?m)^(.*)\n\n```(\w*)\n((?s:.*?))^```", page.read_text("utf-8"))


@pytest.mark.parametrize("name", COMMANDS)
def test_a_commands_help_has_an_example(name):
    assert [words[0] for words in commands_in(inspect.cleandoc(COMMANDS[name].help))] == [name]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_a_pages_commands_parse_and_its_links_lead_somewhere(page):
    for *_, block in blocks_in(page):
        assert len([*commands_in(block)]) == len(re.findall(r"(?m)^vhuman ", block))
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        file = page.parent / target if target else page
        assert file.exists(), target
        titles = re.findall(r"(?m)^#+ (.*)", file.read_text("utf-8")) if anchor else [""]
        assert anchor in [re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles], target


@pytest.mark.parametrize(("page", "count"), FOLLOWED.items())
def test_a_page_can_be_followed(page, count, command, write, tmp_path):
    """All of it, but for what needs a performer, a window, or a file that only the reader has."""
    (tmp_path / "examples").symlink_to(REPOSITORY / "examples")
    write("mug.obj", trimesh.creation.cylinder(0.035, 0.1).export(file_type="obj"))
    done = 0
    for before, language, block in blocks_in(DOCS / f"{page}.md"):
        if named := re.search(r"Save this as `(.*)`:", before):
            write(named[1], block)
        if language == "python" and "import" in block:
            exec(block, {})
            done += 1
        for words in commands_in(block):
            read = [word for flag, word in pairwise(words) if flag not in WRITTEN and re.search(r"\.[a-z]+$", word)]
            if not LIVE & {*words} and all((tmp_path / file).exists() for file in read):
                ran, done = command(*words), done + 1
                assert ran.code == 0, (words, ran.err)
    assert done == count
