"""An XML Schema for plans, made from what the behaviors and the steering elements declare."""

from __future__ import annotations

import inspect
from collections.abc import Iterable, Mapping
from typing import Any

from lxml import etree

from ..behaviors import parameters
from ..behaviors.catalogue import all_behaviors
from ..behaviors.parameters import Parameter
from .elements import ELEMENTS

_XS = "http://www.w3.org/2001/XMLSchema"
_VARIABLE = r".*$.*"
_NUMBER = r"[+\-]?(\d+\.?\d*|\.\d+)([eE][+\-]?\d+)?"
_ACTS = "Who acts: Body, RightHand, LeftHand or another character."

Element = etree._Element


def plan_schema(plans: Iterable[str], grasp_types: Iterable[str]) -> bytes:
    """It knows each name in its usual spelling. The plans and grasp types are offered, and others are let pass."""
    schema, behaviors = etree.Element(f"{{{_XS}}}schema", nsmap={"xs": _XS}), all_behaviors()
    plan = _complex(schema, "plan", "Steps that run in turn.")
    choice = _any_steps(plan)
    for name in ("name", "description"):
        _add(choice, "element", name=name, type="xs:string")
    variable = _complex(choice, "variable", "Gives a variable a default, or requires it.")
    _attribute(variable, "name", use="required")
    _attribute(variable, "default")
    _attribute(variable, "required", "flag")
    _attribute(plan, "version", "number")
    _attribute(plan, "name")

    steps = _add(_add(schema, "group", name="step"), "choice")
    _any_steps(_complex(steps, "sequential", "Steps in turn."))
    _any_steps(_complex(steps, "parallel", "Steps side by side. It ends when all have."))
    call = _complex(steps, "call", "Runs a plan. Further attributes, or <param> children, set its variables.")
    _param(_add(call, "choice", minOccurs="0", maxOccurs="unbounded"), "xs:string")
    _attribute(call, "plan", "plan-name", use="required")
    _add(call, "anyAttribute", processContents="skip")
    for tag, element in ELEMENTS.items():
        kind = _complex(steps, tag, element.about)
        if element.has_steps:
            _add(sequence := _add(kind, "sequence"), "group", ref="step", maxOccurs="unbounded")
            if tag in ("if", "unless"):
                _any_steps(_complex(sequence, "else", "The steps for the other case.", minOccurs="0"))
        for name, about in element.attributes.items():
            use = "required" if name in element.required else "optional"
            _attribute(kind, name, "number" if name in ("times", "seconds", "within") else "xs:string", about, use)

    long_form = _complex(steps, "behavior", "One behavior, named by its type.")
    choice = _add(long_form, "choice", minOccurs="0", maxOccurs="unbounded")
    _add(choice, "element", name="type", type="behavior-name")
    _add(choice, "element", name="vh_name", type="xs:string")
    _param(choice, "parameter-name")
    _attribute(long_form, "type", "behavior-name")
    _attribute(long_form, "vh_name", about=_ACTS)
    named: dict[str, str] = {}
    for behavior in behaviors:
        kind = _complex(steps, behavior.__name__, inspect.getdoc(behavior) or "")
        own = {name: p for p in reversed(behavior.parameters()) for name in (p.name, *p.also)}
        _param(_add(kind, "choice", minOccurs="0", maxOccurs="unbounded"), f"{behavior.__name__}-parameter")
        _choices(schema, f"{behavior.__name__}-parameter", {name: p.about for name, p in own.items()})
        for name, parameter in own.items():
            _attribute(kind, name, _type_of(parameter), parameter.about)
            named[name] = f"{named[name]}, {behavior.__name__}" if name in named else f"Of {behavior.__name__}"
        _attribute(kind, "vh_name", about=_ACTS)

    _choices(schema, "behavior-name", {b.__name__: inspect.getdoc(b) or "" for b in behaviors})
    _choices(schema, "parameter-name", dict(sorted(named.items())))
    _choices(schema, "plan-name", dict.fromkeys(plans, ""), ".+")
    _choices(schema, "grasp-type", dict.fromkeys(grasp_types, ""), ".+")
    _choices(schema, "side", dict.fromkeys(parameters.SIDE_NAMES, ""), _VARIABLE)
    _choices(schema, "hands", dict.fromkeys([*parameters.SIDE_NAMES, parameters.BOTH], ""), _VARIABLE)
    _choices(schema, "flag", dict.fromkeys(("true", "false"), ""), f"yes|no|1|0|{_VARIABLE}")
    for name, count in (("number", 1), ("pair", 2), ("vector", 3)):
        restriction = _add(_add(schema, "simpleType", name=name), "restriction", base="xs:token")
        _add(restriction, "pattern", value=rf"{_NUMBER}([\s,;]+{_NUMBER}){{{count - 1}}}|{_VARIABLE}")
    return etree.tostring(schema, pretty_print=True, xml_declaration=True, encoding="UTF-8")


def _type_of(parameter: Parameter[Any]) -> str:
    types: dict[object, str] = {
        parameters.side: "side",
        parameters.hands: "hands",
        parameters.flag: "flag",
        parameters.grasp_type: "grasp-type",
        parameters.vector: "vector",
        parameters.direction: "vector",
        parameters.pair: "pair",
        parameters.level_direction: "pair",
        parameters.opening: "xs:string",
    }
    is_number = parameter.parse.__annotations__.get("return") in ("float", "int")
    return types.get(parameter.parse, "number" if is_number else "xs:string")


def _add(parent: Element, tag: str, /, about: str = "", **attributes: str) -> Element:
    element = etree.SubElement(parent, f"{{{_XS}}}{tag}", attributes)
    if about:
        _add(_add(element, "annotation"), "documentation").text = about
    return element


def _complex(parent: Element, name: str, about: str, **attributes: str) -> Element:
    return _add(_add(parent, "element", about, name=name, **attributes), "complexType")


def _any_steps(kind: Element) -> Element:
    _add(choice := _add(kind, "choice", minOccurs="0", maxOccurs="unbounded"), "group", ref="step")
    return choice


def _attribute(kind: Element, name: str, of: str = "xs:string", about: str = "", use: str = "optional") -> None:
    _add(kind, "attribute", about, name=name, type=of, use=use)


def _param(parent: Element, names: str) -> None:
    content = _add(_complex(parent, "param", "A value, as text."), "simpleContent")
    _attribute(extension := _add(content, "extension", base="xs:string"), "name", names, use="required")
    _attribute(extension, "value")


def _choices(schema: Element, name: str, choices: Mapping[str, str], or_else: str | None = None) -> None:
    """`or_else` is a pattern for further values, which an editor does not offer."""
    kind = _add(schema, "simpleType", name=name)
    if or_else is not None:
        union = _add(kind, "union")
        kind = _add(union, "simpleType")
        _add(_add(_add(union, "simpleType"), "restriction", base="xs:token"), "pattern", value=or_else)
    restriction = _add(kind, "restriction", base="xs:token")
    for choice, about in choices.items():
        _add(restriction, "enumeration", about, value=choice)
