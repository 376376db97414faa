"""Lists all that programs may rely on: python tools/describe_interface.py > tests/samples/interface.txt"""

import ast
import inspect
import re
from collections.abc import Iterator
from pathlib import Path

import typer

import vhuman
import vhuman.imitation
from vhuman.behaviors.catalogue import shipped_behaviors
from vhuman.cli.main import app
from vhuman.plans.database import PlanDatabase
from vhuman.plans.variables import variables_of
from vhuman.support.xml import Value


def _callable(name: str, function: object) -> Iterator[str]:
    yield name
    for place, parameter in enumerate(inspect.signature(function).parameters.values()):
        way = "by name" if parameter.kind in (parameter.KEYWORD_ONLY, parameter.VAR_KEYWORD) else f"at {place}"
        if parameter.name != "self":
            yield f"{name}({parameter.replace(annotation=parameter.empty)}) {way}"


def _members(kind: type) -> set[str]:
    """With the attributes that its methods set."""
    names = set[str]()
    for base in (base for base in kind.__mro__ if base.__module__.startswith("vhuman")):
        nodes = ast.walk(ast.parse(inspect.getsource(base)))
        stored = (node for node in nodes if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store))
        names |= {*vars(base), *inspect.get_annotations(base)}
        names |= {node.attr for node in stored if ast.unparse(node.value) == "self"}
    return {name for name in names if name[0] != "_"}


def python() -> Iterator[str]:
    for module in (vhuman, vhuman.imitation):
        for word in module.__all__:
            name, thing = f"{module.__name__}.{word}", getattr(module, word)
            if not inspect.isclass(thing) or word == "Scene":
                yield from _callable(name, thing)
            if inspect.isclass(thing):
                yield name
                for member in _members(thing):
                    value = getattr(value := getattr(thing, member, None), "__func__", value)
                    whole = f"{name}.{member}"
                    yield from _callable(whole, value) if inspect.isfunction(value) else [whole]


def commands() -> Iterator[str]:
    for name, command in typer.main.get_command(app).commands.items():
        yield f"command {name}"
        for option in command.params:
            for flag in (*option.opts, *option.secondary_opts):
                default = "" if option.default in (None, False) else f", by default {option.default}"
                yield f"command {name} {flag}{default}"


def plans() -> Iterator[str]:
    for behavior in shipped_behaviors():
        yield f"behavior {behavior.__name__}"
        yield from (f"behavior {behavior.__name__} {name}" for p in behavior.parameters() for name in (p.name, *p.also))
    for name in (database := PlanDatabase()).names:
        yield f"plan {name}"
        variables = variables_of(database.find(Value("plan", name, "")), database)
        yield from (f"plan {name} {variable}" for variable in variables.values())


def stage() -> Iterator[str]:
    """From the protocol's page, which other tests hold to the server."""
    page = (Path(__file__).parents[1] / "docs" / "protocol.md").read_text("utf-8")
    for cell in re.findall(r"(?m)^\| (`[^|]*) \|", page):
        yield from (f"stage {name}" for name in re.findall(r"`(.*?)`", cell))


def interface() -> list[str]:
    return sorted({*python(), *commands(), *plans(), *stage()})


if __name__ == "__main__":
    print("\n".join(interface()))
