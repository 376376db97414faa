"""Grasp events, and their files."""

from ..recording.demonstration import Contact
from .actions import Action, ShownPath
from .joints import joint_turns, posture_of, wrist_directions
from .model import Category, Event, EventSequence, Manner, ObjectState, Placement
from .reader import read_events
from .spatial_relations import placement_of, state_of
from .writer import events_xml, write_events

__all__ = [
    "Action",
    "Category",
    "Contact",
    "Event",
    "EventSequence",
    "Manner",
    "ObjectState",
    "Placement",
    "ShownPath",
    "events_xml",
    "joint_turns",
    "placement_of",
    "posture_of",
    "read_events",
    "state_of",
    "wrist_directions",
    "write_events",
]
