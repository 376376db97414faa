"""The stage's messages for showing a task by hand, and having a character do the same."""

from __future__ import annotations

import tempfile
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

from vhuman.body.hanim import SIDE_WORDS
from vhuman.geometry.transforms import inverse, quaternion, transform_points
from vhuman.grasping.database import GraspDatabase
from vhuman.scene.handles import Character
from vhuman.scene.inspection import character_state, world_of
from vhuman.scene.scene import Scene
from vhuman.scene.stepping import admit_newcomers
from vhuman.support.errors import InputError
from vhuman.viewing.web.clients import Client
from vhuman.viewing.web.commands import character_in, check_task_limit
from vhuman.viewing.web.messages import Message, flag, numbers
from vhuman.viewing.web.models import StageModel, joint_names
from vhuman.viewing.web.reports import number_of
from vhuman.viewing.web.stage import LiveStage
from vhuman.world.objects import Link, Thing

from ..devices.device import Sample
from ..replay.imitator import imitate
from .demonstration import AnalysedDemonstration, LiveDemonstration
from .pointed_hands import PointedHands
from .review import labels_of, relabelled
from .tracked_hands import HandTracker

LONGEST = 120.0  # seconds
_MOST_MOMENTS = 15_000
_SOONEST = 1 / 125  # seconds between moments
_PATIENCE = 60 * 60  # ticks with no message from the demonstrator
_NOTHING_YET = "nothing has been demonstrated yet. Show a task first."
_HOVER = np.array([0.0, 0.14, -0.1])  # of a webcam's hand, from the loose objects


@dataclass(eq=False)
class _Session:
    client: Client
    scene: Scene
    body: Character
    places: dict[Thing, np.ndarray]  # at the start
    openings: dict[Link, float]
    tracker: HandTracker
    pointed: PointedHands
    heard: int
    time: float = -np.inf
    state: str = "waiting"  # for a hand; then preparing, recording and analysing
    demonstration: LiveDemonstration | None = None


class Demonstrating:
    """The demonstrator stands in for a character, and the scene's own time stands still meanwhile."""

    def __init__(self, stage: LiveStage) -> None:
        self._stage = stage
        self._session: _Session | None = None
        self._hands: dict[str, StageModel] = {}
        self._analysed: AnalysedDemonstration | None = None
        self._last: LiveDemonstration | None = None  # from which that is
        self._grasps = GraspDatabase()
        stage.files["hands"] = Path(__file__).parent / "static"
        stage.scripts.append("/hands/panel.js")
        stage.on("show.start", self._start)
        stage.on("hands", self._follow)
        stage.on("show.drive", self._drive)
        stage.on("show.trim", self._trim)
        stage.on("show.label", self._label)
        stage.on("show.finish", self._finish)
        stage.on("show.cancel", lambda client, message: self._end())
        stage.on("show.imitate", lambda client, message: self._imitate(character_in(stage, message)))
        stage.on("show.state", lambda client, message: self._state())
        stage.on_tick(self._watch)
        for name, part in (("shown.jsonl", "recording"), ("events.xml", "events")):
            stage.downloads[name] = partial(self._download, part)

    def _start(self, client: Client, message: Message) -> Message:
        stage, body = self._stage, character_in(self._stage, message)
        world, stance = world_of(stage.scene), character_state(body).base
        if self._session is not None:
            raise InputError("a demonstration is under way. Finish or cancel that one.")
        if stage.scene.tasks or any(thing.holder for thing in world.things.values()):
            raise InputError("a character is busy, or holds something. Restart the scene without its runs first.")
        loose = [transform_points(inverse(stance), thing.centre) for thing in world.things.values() if not thing.fixed]
        near = [centre for centre in loose if np.hypot(*centre[::2]) < 1] or [np.array([0, 0.95, 0.45])]
        home = (np.mean(near, 0) + _HOVER) * [0, 1, 1]
        places = {thing: thing.transform for thing in world.things.values()}
        admit_newcomers(stage.scene)
        openings = {thing.link: thing.link.value for thing in places if thing.link is not None}
        hands = HandTracker(home), PointedHands(stance)
        self._session = _Session(client, stage.scene, body, places, openings, *hands, stage.ticks)
        stage.is_paused, stage.hidden = True, {body.name}
        self._tell()
        return {
            "position": stance[:3, 3],
            "rotation": quaternion(stance),
            "home": transform_points(stance, home),
            "types": hands[1].grasps,
        }

    def _follow(self, client: Client, message: Message) -> None:
        session, time = self._session, float(numbers(message, "time"))
        if session is None or session.client is not client or time < session.time + _SOONEST:
            return
        session.time, session.heard = time, self._stage.ticks
        self._see(session, time, session.tracker.samples(message, time), "webcam" if "aspect" in message else "headset")

    def _drive(self, client: Client, message: Message) -> None:
        if (session := self._session) is not None and session.client is client:
            session.heard = self._stage.ticks
            session.pointed.drive(message)

    def _see(self, session: _Session, time: float, samples: list[Sample], source: str) -> None:
        if session.state == "waiting" and samples:
            make = partial(LiveDemonstration, session.scene, session.body, samples[0], source)
            self._stage.aside(make, partial(self._record, session))
            session.state = "preparing"
        elif session.state == "recording" and (demonstration := session.demonstration) is not None:
            frames = demonstration.step(time, samples)
            for side, model in self._hands.items():
                model.pose(frames.get(side))
            if demonstration.duration >= LONGEST or len(demonstration.moments) >= _MOST_MOMENTS:
                self._finish(session.client, {}).add_done_callback(self._tell_of_failure)
        self._tell()

    def _record(self, session: _Session, demonstration: LiveDemonstration) -> None:
        if session is self._session:
            session.demonstration, session.state = demonstration, "recording"
            for side, figure in demonstration.figures.items():
                name, joints = f"your {SIDE_WORDS[side]} hand", joint_names(figure)
                self._hands[side] = self._stage.show(name, demonstration.glbs[side], None, joints)
            self._tell()

    def _finish(self, client: Client, message: Message) -> Future[Message | None]:
        if (session := self._session) is None or session.state == "analysing":
            raise InputError("no demonstration is being recorded. Start one.")
        reviews = flag(message, "review", False)
        if session.demonstration is None or not session.demonstration.has_touched:
            self._end()
            raise InputError("nothing was picked up, so there is nothing to imitate. Close your hand on an object.")

        def then(analysed: AnalysedDemonstration) -> Message:
            if session is not self._session:
                raise InputError("the demonstration was cancelled.")
            if analysed.grasps:
                self._analysed, self._last = analysed, session.demonstration
            self._end()
            if not analysed.grasps:
                raise InputError("no grasp was found in the demonstration. Hold the object a little longer.")
            return ({} if reviews else self._imitate(session.body)) | {"grasps": analysed.grasps}

        outcome = self._stage.aside(session.demonstration.analysed, then)
        outcome.add_done_callback(lambda _: self._end() if session is self._session else None)
        session.state = "analysing"
        self._tell()
        return outcome

    def _trim(self, client: Client, message: Message) -> Future[Message | None]:
        last, start, end = self._last, float(numbers(message, "start")), float(numbers(message, "end"))
        if last is None:
            raise InputError(_NOTHING_YET)

        def then(analysed: AnalysedDemonstration) -> Message:
            if not analysed.grasps:
                raise InputError(f"there is no grasp between {start:g} and {end:g} s. Keep more of it.")
            self._analysed = analysed if last is self._last else self._analysed
            self._tell()
            return {"grasps": analysed.grasps}

        return self._stage.aside(partial(last.analysed, max(start, 0.0), end), then)

    def _label(self, client: Client, message: Message) -> None:
        if self._analysed is None:
            raise InputError(_NOTHING_YET)
        self._analysed = self._analysed._replace(shown=relabelled(self._analysed.shown, message, self._grasps))
        self._tell()

    def _imitate(self, body: Character) -> Message:
        check_task_limit(body)
        with tempfile.TemporaryDirectory(prefix="vhuman-") as folder:
            (events := Path(folder, "imitate.xml")).write_bytes(self._download("events")())
            try:
                return {"task": number_of(imitate(body, events))}
            except InputError as error:
                raise InputError(str(error).replace(str(events), "events.xml")) from None

    def _end(self) -> None:
        """Everything goes back to where it was."""
        session, self._session, stage = self._session, None, self._stage
        if session is None:
            return
        world = world_of(session.scene)
        for link, value in session.openings.items():
            if link.value != value:
                world.turn(link, value)
        for thing, place in session.places.items():
            if thing.link is not None:
                thing.holder = None
            elif world.things.get(thing.name) is thing and (thing.transform is not place or thing.holder is not None):
                world.put(thing, place)
        while self._hands:
            stage.hide(self._hands.popitem()[1].name)
        stage.is_paused, stage.hidden = False, set()
        self._tell()

    def _watch(self, dt: float) -> None:
        if (session := self._session) is None:
            return
        scene = self._stage.scene
        is_away = session.client.is_gone or self._stage.ticks - session.heard > _PATIENCE
        if scene is not session.scene or [*world_of(scene).things.values()] != [*session.places]:
            self._end()
            raise InputError("the scene has changed, which ends the demonstration. Start it again.")
        if is_away and session.state != "analysing":
            self._end()
        elif samples := session.pointed.samples(dt):
            self._see(session, samples[0].time, samples, "mouse")

    def _download(self, part: str) -> Callable[[], bytes]:
        if self._analysed is None:
            raise InputError(_NOTHING_YET)
        return partial(getattr, self._analysed, part)

    def _tell(self) -> None:
        self._stage.broadcast({"type": "show"} | self._state(), keep=True)

    def _state(self) -> Message:
        session, demonstration = self._session, self._session.demonstration if self._session else None
        state = {"state": session.state, "client": session.client.id} if session else {"state": "idle"}
        facts: Message = (
            {"carried": [*demonstration.carried], "seconds": int(demonstration.duration)} if demonstration else {}
        )
        known = {"grasps": self._analysed.grasps if self._analysed else 0, "webcam": "mediapipe" in self._stage.files}
        if self._analysed is not None and self._last is not None and session is None:
            labels, length = labels_of(self._analysed.shown, self._grasps), round(self._last.duration + 0.05, 1)
            facts |= {"labels": labels, "trim": list(self._analysed.trim), "length": length}
        return state | facts | known

    def _tell_of_failure(self, outcome: Future[Message | None]) -> None:
        if error := outcome.exception():
            self._stage.broadcast({"type": "notice", "text": str(error), "error": True})
