"""The shell's commands, and how they are completed."""

from __future__ import annotations

import inspect
import re
import shlex
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

from ..behaviors import parameters
from ..behaviors.catalogue import all_behaviors
from ..plans.variables import variables_of
from ..scene.events import ENDINGS
from ..scene.handles import Character, plan_arguments
from ..scene.inspection import character_named, grasps_of, insights_of, members_of, plans_of
from ..scene.scene import Scene
from ..scene.scene_file import CHARACTER, OBJECT, Readers
from ..scene.stepping import is_busy
from ..scene.task import Event
from ..scene.task_requests import queue_task
from ..support.errors import InputError, unknown
from ..support.xml import Value, key

_MARKS = {"done": "+", "running": ">", "waiting": "-"}
_PLACING: Readers = {name: OBJECT[name] for name in ("position", "heading", "opening")}
_FACTS = {"add": OBJECT, "cast": CHARACTER, "move": _PLACING}


class Interpreter:
    """Each method `do_…` is a command. Its docstring gives its form and what it does."""

    def __init__(self, scene: Scene, say: Callable[[str], None]) -> None:
        self.scene, self.say = scene, say
        self.is_over = self.has_failed = False
        self._name = ""
        self._until: float | None = None
        self._commands = {name[3:]: getattr(self, name) for name in vars(type(self)) if name.startswith("do_")}
        for kind in (*ENDINGS, "grasp", "release", "signal"):
            scene.on(kind, self._report)

    @property
    def prompt(self) -> str:
        names = [character.name for character in self.scene.characters]
        return f"{self._name if self._name in names else next(iter(names), '')}> "

    @property
    def is_waiting(self) -> bool:
        """Must time pass before the next command?"""
        if self._until is not None:
            busy = is_busy(self.scene)
            self._until = self._until if (busy if self._until < 0 else self.scene.time < self._until - 1e-9) else None
        return self._until is not None

    def execute(self, line: str) -> None:
        """Raises `InputError`."""
        words = _words(line)
        if words and words[0] not in self._commands:
            if key(words[0]) not in map(key, self._runnable()) and not words[0].lower().endswith(".xml"):
                raise InputError(unknown("command, plan or behavior", words[0], [*self._commands, *self._runnable()]))
            words.insert(0, "run")
        if words:
            command = self._commands[words[0]]
            try:
                inspect.signature(command).bind(*words[1:])
            except TypeError:
                raise InputError(f"write it so: {_form(command)[0]}") from None
            command(*words[1:])

    def complete(self, line: str) -> list[str]:
        """What the last word of the line could be."""
        *before, last = line.lstrip().split(" ")
        before = [word for word in before if word]
        if before and before[0] not in self._commands:
            before.insert(0, "run")
        name, equals, _ = last.partition("=")
        choices = [f"{name}={value}" for value in self._values(name)] if equals else self._choices(before)
        taken = {word.partition("=")[0] + "=" for word in before}
        return [c for c in dict.fromkeys(choices) if c.lower().startswith(last.lower()) and c not in taken]

    def do_run(self, plan: str, *given: str) -> None:
        """[run] PLAN name=value...: Queue a plan or a behavior."""
        self._give(plan, given, interrupt=False)

    def do_interrupt(self, plan: str, *given: str) -> None:
        """interrupt PLAN name=value...: Run it at once, and then go on."""
        self._give(plan, given, interrupt=True)

    def do_cancel(self) -> None:
        """cancel: End the character's tasks, and stand relaxed."""
        for task in reversed(self._character.tasks):
            task.cancel()

    def do_halt(self) -> None:
        """halt: End them, and stay so."""
        for task in reversed(self._character.tasks):
            task.halt()

    def do_as(self, name: str) -> None:
        """as CHARACTER: Give the next commands to that one."""
        self._name = character_named(self.scene, name).name

    def do_add(self, name: str, *given: str) -> None:
        """add NAME attribute=value...: Add an object, as a scene file does."""
        self.scene.add_object(name, **_facts(given, OBJECT))  # type: ignore[arg-type]

    def do_cast(self, name: str, *given: str) -> None:
        """cast NAME attribute=value...: Add a character."""
        self.scene.add_character(name, **_facts(given, CHARACTER))  # type: ignore[arg-type]

    def do_move(self, name: str, first: str, *given: str) -> None:
        """move NAME position=x,y,z: Also heading= for a character, and opening= for a door."""
        target, facts = self.scene[name], _facts((first, *given), _PLACING)
        if wrong := [fact for fact in facts if not hasattr(target, fact)]:
            raise InputError(f"{name} has no {wrong[0]} to set. Leave that out.")
        for fact, value in facts.items():
            setattr(target, fact, value)

    def do_remove(self, name: str) -> None:
        """remove NAME: Take an object or a character out."""
        self.scene.remove(name)

    def do_signal(self, name: str, to: str | None = None) -> None:
        """signal NAME [CHARACTER]: Send a signal."""
        self.scene.signal(name, to)

    def do_wait(self, seconds: str | None = None) -> None:
        """wait [SECONDS]: Let that time pass, or else every task end."""
        if seconds is not None and not 0 <= Value("seconds", seconds, "").number() <= parameters.LONGEST:
            raise InputError(f"seconds must be from 0 to {parameters.LONGEST:.0f}, but is {seconds}.")
        self._until = -1.0 if seconds is None else self.scene.time + float(Value("seconds", seconds, "").number())

    def do_list(self) -> None:
        """list: Where everybody and everything is."""
        for target in members_of(self.scene):
            held, opening = getattr(target, "held_by", None), getattr(target, "opening", None)
            state = f", in the {held[1]} of {held[0]}" if held else "" if opening is None else f", {opening:.0%} open"
            self.say(f"{target.name} at {','.join(f'{round(x, 2) + 0:g}' for x in target.position)}{state}")

    def do_tree(self) -> None:
        """tree: The plans that are running."""
        for insight in insights_of(self.scene):
            self.say(insight.character + ("" if insight.plan else ": no task"))
            for depth, label, state in insight.plan:
                self.say(f"{'  ' * (depth + 1)}{_MARKS[state]} {label}")

    def do_bones(self) -> None:
        """bones: Which motor program owns each bone."""
        for insight in insights_of(self.scene):
            for owner in insight.owners if insight.character == self._character.name else ():
                self.say(f"{owner.program} ({owner.priority.name.lower()}): {owner.bones}")

    def do_help(self, name: str | None = None) -> None:
        """help [PLAN]: These commands, or what a plan or a behavior takes."""
        rows = dict(map(_form, self._commands.values())) if name is None else self._parameters(name)
        for form, about in rows.items():
            self.say(f"{form:32}{about}".rstrip())

    def do_quit(self) -> None:
        """quit: Leave."""
        self.is_over = True

    @property
    def _character(self) -> Character:
        if not self.scene.characters:
            raise InputError("there is nobody in the scene. Add a character: cast Body")
        return self.scene[self.prompt[:-2]]  # type: ignore[no-any-return]

    def _give(self, plan: str, given: Iterable[str], interrupt: bool) -> None:
        queue_task(self._character, Value("plan", plan, ""), plan_arguments(_pairs(given), ""), interrupt=interrupt)

    def _names(self) -> list[str]:
        return [member.name for member in members_of(self.scene)]

    def _runnable(self) -> list[str]:
        return [*plans_of(self.scene).names, *(behavior.__name__ for behavior in all_behaviors())]

    def _parameters(self, name: str) -> dict[str, str]:
        plans = plans_of(self.scene)
        for behavior in all_behaviors():
            if name == behavior.__name__ or (key(name) == key(behavior.__name__) and name not in plans.names):
                return {parameter.name: parameter.about for parameter in behavior.parameters()}
        plan = plans.find(Value("plan", name, ""))
        return {own: "Required." * (short in plan.required) for short, own in variables_of(plan, plans).items()}

    def _choices(self, before: list[str]) -> Iterable[str]:
        if not before:
            return [*self._commands, *self._runnable()]
        command, characters = before[0], [character.name for character in self.scene.characters]
        if len(before) == 1:
            files = [path.name for path in Path().glob("*.xml")]
            names = {"as": characters, "move": self._names(), "remove": self._names()}.get(command, ())
            return [*self._runnable(), *files] if command in ("run", "interrupt", "help") else map(shlex.quote, names)
        if command in ("run", "interrupt"):
            with suppress(InputError):
                return [f"{name}=" for name in self._parameters(before[1])]
        return characters if command == "signal" else [f"{name}=" for name in _FACTS.get(command, ())]

    def _values(self, name: str) -> Iterable[str]:
        """By what the behaviors' parameters of that name take."""
        declared = [p for b in all_behaviors() for p in b.parameters() if p.answers_to(name)]
        parsers = {parameter.parse for parameter in declared}
        if parameters.side in parsers or parameters.hands in parsers:
            return ("RightHand", "LeftHand")
        if parameters.flag in parsers or name == "fixed":
            return ("true", "false")
        if parameters.grasp_type in parsers:
            return [grasp_type.category for grasp_type in grasps_of(self.scene).unasked()]
        named = not declared or any(parameter.is_a_name for parameter in declared)
        return [shlex.quote(name) for name in (*self._names(), "floor")] if named else ()

    def _report(self, event: Event) -> None:
        if event.kind in ENDINGS and (task := event.task) is not None:
            self.has_failed |= event.kind == "failure"
            told = f"{task.plan} {task.status}{f': {task.reason}' if task.reason else ''}"
        else:
            told = f"{event.kind} {event.signal or f'of {event.object}, {event.hand}'}"
        self.say(f"{self.scene.time:.2f} s  {event.character or 'You'}: {told}")


def _form(command: Callable[..., None]) -> tuple[str, str]:
    form, _, about = (command.__doc__ or "").partition(": ")
    return form, about


def _words(line: str) -> list[str]:
    """A backslash is part of a path, and a # is part of a colour or a name unless it starts a word."""
    lexer = shlex.shlex(re.sub(r"""("[^"]*"|'[^']*')|(?<!\S)#.*""", lambda found: found[1] or "", line), posix=True)
    lexer.whitespace_split, lexer.escape, lexer.commenters = True, "", ""
    try:
        return list(lexer)
    except ValueError:
        raise InputError("a quote is left open. Close it.") from None


def _pairs(words: Iterable[str]) -> dict[str, str]:
    pairs: dict[str, str] = {}
    for word in words:
        name, equals, value = word.partition("=")
        if not (name and equals):
            raise InputError(f"expected name=value, but found {word!r}. Write several numbers as 0.2,0,0.4.")
        if key(name) in map(key, pairs):
            raise InputError(f"{name} is given twice. Keep one.")
        pairs[name] = value
    return pairs


def _facts(words: Iterable[str], readers: Readers) -> dict[str, object]:
    names, facts = {key(name): name for name in readers}, {}
    for name, text in _pairs(words).items():
        if key(name) not in names:
            raise InputError(unknown("attribute", name, readers))
        facts[names[key(name)].replace("-", "_")] = readers[names[key(name)]](Value(name, text, ""))
    return facts
