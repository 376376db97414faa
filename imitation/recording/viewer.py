"""What the recording window shows, and what its mouse and keys do. Importing this module loads OpenGL."""

from __future__ import annotations

import numpy as np
from pyglet.window import BaseWindow, key, mouse

from vhuman.body.hanim import SIDE_WORDS
from vhuman.body.postures import RELAXED_HAND
from vhuman.formats.recording import CharacterTrack, ObjectTrack
from vhuman.geometry.transforms import Y, rigid, transform_points, unit
from vhuman.rendering.camera import Camera
from vhuman.rendering.studio import ACCENT
from vhuman.viewing.hud import Labels, Legend
from vhuman.viewing.scene_renderer import SceneRenderer
from vhuman.viewing.state import DrawState, Orbit
from vhuman.viewing.viewer import key_name

from ..devices.mouse import MouseHands
from .demonstration import HandState
from .live_hand import sized_hand
from .take import Take

_MOVES = {key.RIGHT: (1, 0, 0), key.LEFT: (-1, 0, 0), key.UP: (0, 0, 1), key.DOWN: (0, 0, -1)}
_MOVES |= {key.PAGEUP: (0, 1, 0), key.PAGEDOWN: (0, -1, 0)}
_MOVING, _CLICK = 0.2, 0.01  # metres a second; metres a click of the wheel
_FARTHEST_MOTION = 200  # pixels; a pointer that jumps further has come in from elsewhere


class RecordingViewer:
    def __init__(self, window: BaseWindow, take: Take) -> None:
        self.window, self.take, setting = window, take, take.recorder.setting
        self._things = list(take.recorder.world.things.values())
        self._sides = list(take.hand_input.wirings)
        self._mouse = next((device for device in take.hand_input.devices if isinstance(device, MouseHands)), None)
        self._driven = [
            side for side, w in take.hand_input.wirings.items() if self._mouse in (w.fingers, w.wrist or w.fingers)
        ]
        self._idle = self._mouse or MouseHands()  # it places a hand that has no tracker
        self._idle.side = max(self._driven, default="r")

        loose = [thing.centre for thing in self._things if not thing.fixed]
        middle = np.mean(loose, 0) if loose else transform_points(setting.stance, (0, 0.95, 0.4))
        self._idle.rest_at(float(middle[1] - take.hand_input.place[1, 3] + 0.05))
        target = 0.6 * middle + 0.4 * transform_points(setting.stance, (0, middle[1], 0.3))
        self._base, self._orbit = Camera(target + setting.stance[:3, :3] @ (0, 0.85, -0.95), target), Orbit()

        hands = [sized_hand(side, setting.hand_length) for side in self._sides]
        none = np.empty(0)
        tracks = [CharacterTrack("", figure, none, none, (hand.sensors,), none) for figure, hand in hands]
        objects = [ObjectTrack(t.name, t.shape.surfaces, t.ports, t.transform[None]) for t in self._things]
        self._renderer, self._labels = SceneRenderer(tracks, objects), Labels()
        self._pressed: set[int] = set()
        self._with_legend = True
        window.push_handlers(self)

    def tick(self, dt: float) -> None:
        for symbol in self._pressed if self._mouse else ():
            self._idle.press(key_name(symbol), dt)
            self._move(np.multiply(_MOVES.get(symbol, (0, 0, 0)), _MOVING * dt))
        self.window.draw(dt)

    def on_draw(self) -> None:
        width, height = self.window.get_framebuffer_size()
        if width < 1 or height < 1:
            return
        moment = self.take.moment
        joints, lit = zip(*(self._hand(s, moment.hands.get(s) if moment else None) for s in self._sides), strict=True)
        snapshot = DrawState(joints, lit, tuple(thing.transform for thing in self._things))
        self._renderer.draw(snapshot, self._orbit.applied(self._base), (width, height), {"sensors"})
        self._labels.legend(self._legend(), self.window.height)
        for line, text in enumerate(reversed(self._status())):
            self._labels.tag(text, 10, 10 + 26 * line, ACCENT)

    def on_key_press(self, symbol: int, modifiers: int) -> None:
        self._pressed.add(symbol)
        if symbol == key.Q:
            self.window.dispatch_event("on_close")
        elif symbol == key.H:
            self._with_legend = not self._with_legend
        elif symbol == key.R:
            self._orbit = Orbit()
        elif symbol == key.TAB and self._driven:
            self._idle.side = self._driven[self._driven.index(self._idle.side) - 1]
        else:
            self._idle.press(key_name(symbol), 0.0)

    def on_key_release(self, symbol: int, modifiers: int) -> None:
        self._pressed.discard(symbol)

    def on_deactivate(self) -> None:
        self._pressed.clear()

    def on_mouse_press(self, x: int, y: int, button: int, modifiers: int) -> None:
        if button == mouse.LEFT:
            self._idle.driven.closing = True

    def on_mouse_release(self, x: int, y: int, button: int, modifiers: int) -> None:
        if button == mouse.LEFT:
            self._idle.driven.closing = False

    def on_mouse_motion(self, x: int, y: int, dx: int, dy: int) -> None:
        if self._pressed.isdisjoint((key.LSHIFT, key.RSHIFT)) and max(abs(dx), abs(dy)) <= _FARTHEST_MOTION:
            camera = self._orbit.applied(self._base)
            self._move(np.array([dx, 0, dy]) * 2 * camera.distance * camera.slope / self.window.height)

    def on_mouse_drag(self, x: int, y: int, dx: int, dy: int, buttons: int, modifiers: int) -> None:
        if self._mouse and buttons == mouse.LEFT:
            self.on_mouse_motion(x, y, dx, dy)
        elif buttons & mouse.MIDDLE or modifiers & key.MOD_SHIFT:
            self._orbit.pan(self._base, dx / self.window.height, dy / self.window.height)
        else:
            self._orbit.turn(self._base, dx / self.window.height, dy / self.window.height)

    def on_mouse_scroll(self, x: int, y: int, scroll_x: float, scroll_y: float) -> None:
        if self._mouse and self._pressed.isdisjoint((key.LSHIFT, key.RSHIFT)):
            self._move(_CLICK * scroll_y * Y)
        else:
            self._orbit.approach(scroll_y)

    def _move(self, shift: np.ndarray) -> None:
        """To the picture's right, up, and away from the camera on the level."""
        if self._mouse:
            right = unit(self._orbit.applied(self._base).frame[:3, 0])
            self._mouse.move(self.take.hand_input.place[:3, :3].T @ (shift @ [right, Y, np.cross(Y, right)]))

    def _hand(self, side: str, state: HandState | None) -> tuple[np.ndarray, np.ndarray]:
        """Its joints' frames, and which sensors touch. A hand that is not tracked is put out of sight."""
        hand = self.take.recorder.hands[side].hand
        if state is None:
            return hand.frames(RELAXED_HAND, rigid(1e-6 * np.eye(3))), np.zeros(len(hand.sensors.names), bool)
        wrist = self.take.hand_input.place @ self._idle.wrist(side) if state.wrist is None else state.wrist
        return hand.frames(state.posture, wrist), np.isin(hand.sensors.names, [c.sensor for c in state.contacts])

    def _status(self) -> list[str]:
        moment, counts = self.take.moment, self.take.counts
        faults = f"{counts['dropouts']} dropouts, {counts['garbled']} garbled"
        if moment is None:
            return [f"Waiting for a hand: {faults}"]
        lines = []
        for side in self._sides:
            if (state := moment.hands.get(side)) is None or state.wrist is None:
                lines.append(f"The {SIDE_WORDS[side]} {'hand' if state is None else 'wrist'} is not tracked")
            elif state.carried:
                lines.append(f"The {SIDE_WORDS[side]} hand carries {state.carried}")
        return [*lines, f"Recording {self.take.path.name}: {moment.time:.0f} s, {faults}"]

    def _legend(self) -> Legend:
        if not self._with_legend:
            return (("H", "show the keys", False),)
        mouse_hand = self._idle.driven
        driving = (
            ("mouse, arrows", f"move the {SIDE_WORDS[self._idle.side]} hand", False),
            ("wheel, Pg keys", "raise, lower", False),
            ("button, Space", "close it", mouse_hand.closing),
            ("A D, W S, Z X", "turn, tip, roll", False),
            (f"1 to {len(self._idle.grasps)}", self._idle.grasps[mouse_hand.grasp].category, True),
            ("Tab", "other hand", False),
            ("Shift", "free the mouse", False),
        )
        return (
            *(driving if self._mouse else ()),
            ("right-drag", "orbit", False),
            ("Shift-wheel", "zoom", False),
            ("R", "reset the view", False),
            ("H", "hide these keys", False),
            ("Q, Esc", "finish", False),
        )
