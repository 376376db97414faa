"""A plan as it is written, and its reader."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from ..behaviors.behavior import Behavior
from ..behaviors.catalogue import all_behaviors, find_behavior, shipped_behaviors
from ..support.xml import Node, Value, key, read_xml
from .conditions import PARTNERS
from .elements import ELEMENTS, Element

_STEPS = ("behavior", "sequential", "parallel", "call", *ELEMENTS)
RESERVED = (*_STEPS, "plan", "name", "description", "variable", "param", "else")  # no behavior may have these names


@dataclass(frozen=True, eq=False)
class Do:
    behavior: type[Behavior]
    character: Value | None
    arguments: dict[str, Value]
    where: str


@dataclass(frozen=True, eq=False)
class Call:
    plan: Value
    arguments: dict[str, Value]


@dataclass(frozen=True, eq=False)
class Group:
    parallel: bool
    steps: tuple[Do | Call | Control | Group, ...]


@dataclass(frozen=True, eq=False)
class Control:
    """One of `ELEMENTS`."""

    tag: str
    arguments: dict[str, Value]
    body: Group
    otherwise: Group
    where: str


@dataclass(frozen=True, eq=False)
class Plan:
    name: str
    body: Group
    defaults: dict[str, Value]  # by `key`
    required: dict[str, str]  # names by `key`
    file: Path | None = None


def plan_name(root: Node) -> str:
    name = root.get("name")
    return name.text if name is not None and name.text else root.file.stem


def read_plan(path: Path, data: bytes | None = None) -> Plan:
    root = read_xml(path, "plan", data=data)
    body = _group(root, ["version", "name"], ("name", "description", "variable"))
    defaults, required = {}, {}
    for node in root.all("variable"):
        node.allow(["name", "default", "required"])
        name = node.need("name").text.lstrip("$")
        if (default := node.get("default")) is not None:
            defaults[key(name)] = replace(default, name=name)
        elif (needed := node.get("required")) is not None and needed.flag():
            required[key(name)] = name
    if not body.steps:
        raise root.error("the plan has no steps. Add a <behavior> or a <call>.")
    return Plan(plan_name(root), body, defaults, required, path.resolve())


def read_arguments(node: Node) -> dict[str, Value]:
    """The <param> children of an element, by `key`."""
    arguments: dict[str, Value] = {}
    for param in node.all("param"):
        param.allow(["name", "value"], text=True)
        name, value = param.need("name").text.lstrip("$"), param.get("value")
        if key(name) in arguments or (value is not None and param.text):
            raise param.error(f"the parameter {name!r} is given twice. Keep one.")
        arguments[key(name)] = Value(name, param.text if value is None else value.text, param.where, param.file.parent)
    return arguments


def loop_variable(control: Control) -> str:
    return control.arguments["variable"].text if "variable" in control.arguments else "object"


def single(name: Value, given: Mapping[str, Value]) -> Plan:
    """A plan of one behavior."""
    behavior = find_behavior(name)
    step = Do(behavior, None, _declared(behavior, (_literal(v) for v in given.values() if v.text)), name.where)
    return Plan(behavior.__name__, Group(False, (step,)), {}, {})


def _literal(value: Value) -> Value:
    return replace(value, text=value.text.replace("$", "$$"))


def _attributes(node: Node, but: tuple[str, ...] = ()) -> dict[str, Value]:
    """As parameters, by `key`, together with the <param> children."""
    arguments = read_arguments(node)
    for name in node.attributes:
        if key(name) not in map(key, but):
            if key(name) in arguments:
                raise node.error(f"the parameter {name!r} is given twice. Keep one.")
            arguments[key(name)] = Value(name, node.attributes[name], node.where, node.file.parent)
    return arguments


def _declared(behavior: type[Behavior], values: Iterable[Value]) -> dict[str, Value]:
    arguments: dict[str, Value] = {}
    for value in values:
        name = behavior.parameter(value.name, value.where).name
        if name in arguments:
            raise value.error(f"means the same as {arguments[name].name!r}. Keep one.")
        arguments[name] = value
    return arguments


def _group(node: Node, attributes: Iterable[str] = (), others: tuple[str, ...] = ()) -> Group:
    """`others` are the children that it may have besides steps."""
    names = [*others, *_STEPS, *(behavior.__name__ for behavior in shipped_behaviors())]
    if not {key(child.tag) for child in node.children} <= set(map(key, names)):
        names += [behavior.__name__ for behavior in all_behaviors()]
    node.allow(attributes, names)
    steps = []
    for child in node.children:
        if not any(map(child.is_, others)):
            steps.append(_step(child))
    return Group(node.is_("parallel"), tuple(steps))


def _step(node: Node) -> Do | Call | Control | Group:
    if node.is_("call"):
        node.allow(node.attributes, ["param"])
        return Call(node.need("plan"), _attributes(node, ("plan",)))
    if node.is_("sequential") or node.is_("parallel"):
        return _group(node)
    for tag, element in ELEMENTS.items():
        if node.is_(tag):
            return _control(node, tag, element)
    own = ("type", "vh_name") if node.is_("behavior") else ("vh_name",)
    node.allow(own if node.is_("behavior") else node.attributes, [*own, "param"])
    behavior = find_behavior(node.need("type") if node.is_("behavior") else Value("type", node.tag, node.where))
    return Do(behavior, node.get("vh_name"), _declared(behavior, _attributes(node, own).values()), node.where)


def _control(node: Node, tag: str, element: Element) -> Control:
    if not element.has_steps:
        node.allow(element.attributes)
    body = _group(node, element.attributes, ("else",) if tag in ("if", "unless") else ())
    given, otherwise = {key(name): text for name, text in node.attributes.items()}, node.all("else")
    arguments = {
        n: Value(n, given[key(n)], node.where, node.file.parent) for n in element.attributes if key(n) in given
    }
    for name in element.required:
        if not given.get(name):
            raise node.error(f'<{tag}> needs {name}="...". Add it.')
    if element.asks and not arguments:
        raise node.error(f"<{tag}> needs a condition. Give it one of: {', '.join(element.attributes)}.")
    for name, partner in PARTNERS.items() if element.asks else ():
        if name in arguments and partner not in arguments:
            raise node.error(f"in <{tag}>, {name} goes with {partner}. Add that.")
    if otherwise and node.children[-len(otherwise) :] != (otherwise[0],):
        raise otherwise[-1].error(f"<{tag}> takes one <else>, as its last child. Move the other steps before it.")
    if element.has_steps and not body.steps:
        raise node.error(f"<{tag}> has no steps. Put a <behavior> or a <call> inside it.")
    if "variable" in arguments:
        arguments["variable"] = replace(arguments["variable"], text=given["variable"].lstrip("$") or "object")
    return Control(tag, arguments, body, _group(otherwise[0]) if otherwise else Group(False, ()), node.where)
