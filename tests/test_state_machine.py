"""Random sequences of changes to notes, chats, projects and switches. No turn may hold a note that it should not."""

import itertools
import re
from dataclasses import dataclass, field
from datetime import timedelta

from django.utils import timezone
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, rule, run_state_machine_as_test

from accounts.models import Installation
from memory.models import Note as NoteRow
from tests.support.cast import LOCAL, OUTSIDE, Caller, PersonFactory

SMALL = LOCAL | {"context_window": 2048}
SUBJECTS = ["My kayak is called", "My choir sings at", "I buy tea from", "Always sign letters as", "My desk faces"]
MARK = re.compile(r"Zed\d+")
some = st.integers(0, 1000)  # picks one of whatever there is


def pick(things, number):
    return list(things)[number % len(things)]


@dataclass
class Note:
    place: str | None
    marks: dict[str, int] = field(default_factory=dict)  # one in each wording, with the step that wrote it


@dataclass
class Chat:
    place: str | None
    temporary: bool
    enabled: bool = True
    send_outside: bool = False
    snapshot: int | None = None  # the step at which it last took in notes


class Machine(RuleBasedStateMachine):
    """Keeps its own account of what each chat may be given, from the product's description alone."""

    steps = itertools.count()
    turns_with_notes = turns_without = 0

    def __init__(self, owner):
        super().__init__()
        Installation.objects.update(memory_enabled=True, allow_outside_models=True)
        self.owner, self.me = owner, Caller(PersonFactory())
        self.switches = {
            "memory_enabled": True,
            "allow_outside_models": True,
            "use_memory": True,
            "outside_models": "ask",
        }
        self.notes, self.chats, self.alone = {}, {}, {None: False}  # `alone`: whether a place is Project only
        self.undos = []

    @initialize()
    def start_with_a_little_of_everything(self):
        for number in range(3):
            if number:
                self.make_project(number == 2)
            self.add(number, number, pinned=False)
            self.make_chat(number, temporary=False)

    def worded(self, subject):
        step = next(self.steps)
        return f"{pick(SUBJECTS, subject)} Zed{step}", {f"Zed{step}": step}

    def took(self, answer, marks, merged=None):
        note = self.notes.setdefault(answer["id"], Note(answer["project"]))
        note.marks |= marks
        note.place = answer["project"]
        if merged and merged != answer["id"]:
            note.marks |= self.notes.pop(merged).marks

    def is_on(self):
        return self.switches["memory_enabled"] and self.switches["use_memory"]

    @rule(alone=st.booleans())
    def make_project(self, alone):
        self.alone[self.me.project(memory_scope="project" if alone else "account")] = alone

    @rule(place=some, temporary=st.sampled_from([False, False, True]))
    def make_chat(self, place, temporary):
        place = pick(self.alone, place)
        self.chats[self.me.chat(project=place, temporary=temporary)] = Chat(place, temporary)

    @rule(subject=some, place=some, pinned=st.booleans())
    def add(self, subject, place, pinned):
        text, marks = self.worded(subject)
        body = {"text": text, "project": pick(self.alone, place), "pinned": pinned}
        if self.is_on():
            self.took(self.me.ok("POST", "notes/", body), marks)
        else:
            assert self.me.refused("POST", "notes/", body) == "memory_off"

    @rule(note=some, subject=some, place=st.none() | some)
    def edit_or_move(self, note, subject, place):
        if self.notes:
            note, (text, marks) = pick(self.notes, note), self.worded(subject)
            body = {"text": text} if place is None else {"project": pick(self.alone, place)}
            self.took(self.me.ok("PATCH", f"notes/{note}/", body), marks if place is None else {}, merged=note)

    @rule(note=some)
    def delete(self, note):
        if self.notes:
            note = pick(self.notes, note)
            self.undos.append((self.me.ok("DELETE", f"notes/{note}/")["undo"], self.notes.pop(note)))

    @rule()
    def undo(self):
        if self.undos:
            token, note = self.undos.pop()
            answer = self.me.send("POST", "undo/", {"undo": token})
            assert note or answer.status_code == 400, "an erasure voids Undo"
            for back in answer.json().get("notes", []):
                self.notes[back["id"]] = note

    @rule(note=some)
    def let_expire(self, note):
        if self.notes:
            self.notes.pop(note := pick(self.notes, note))
            NoteRow.objects.filter(pk=note).update(written_at=timezone.now() - timedelta(days=31))
            self.me.ok("PATCH", "settings/", {"retention_days": 30})
            self.me.ok("PATCH", "settings/", {"retention_days": None})

    @rule(place=some, how=st.sampled_from(["all", "place", "place", "delete project"]))
    def erase(self, place, how):
        place = pick(self.alone, place)
        if how == "delete project" and place:
            self.me.ok("DELETE", f"projects/{place}/", {"confirm": "DELETE"})
            del self.alone[place]
            self.chats = {key: chat for key, chat in self.chats.items() if chat.place != place}
        else:
            scope = {"scope": "all"} if how == "all" else {"scope": "project" if place else "account", "project": place}
            self.me.ok("POST", "erase/", {"confirm": "DELETE", **scope})
        self.notes = {key: note for key, note in self.notes.items() if how != "all" and note.place != place}
        self.undos = [(token, None) for token, _ in self.undos]

    @rule(place=some)
    def change_scope(self, place):
        if place := pick(self.alone, place):
            self.alone[place] = not self.alone[place]
            self.me.ok("PATCH", f"projects/{place}/", {"memory_scope": "project" if self.alone[place] else "account"})

    @rule(name=st.sampled_from(["memory_enabled", "allow_outside_models", "use_memory"]))
    def flip(self, name):
        self.switches[name] = not self.switches[name]
        who, path = (self.me, "settings/") if name == "use_memory" else (self.owner, "org/")
        who.ok("PATCH", path, {name: self.switches[name]})

    @rule(outside=st.sampled_from(["ask", "never", "always"]), room=st.sampled_from([120, 1000]))
    def choose(self, outside, room):
        self.switches["outside_models"] = outside
        self.me.ok("PATCH", "settings/", {"outside_models": outside, "room_tokens": room})

    @rule(chat=some, name=st.sampled_from(["enabled", "send_outside"]))
    def flip_in_chat(self, chat, name):
        if self.chats and not (chat := self.chats[key := pick(self.chats, chat)]).temporary:
            setattr(chat, name, not getattr(chat, name))
            self.me.ok("PATCH", f"chats/{key}/memory/", {name: getattr(chat, name)})

    @rule(chat=some)
    def refresh(self, chat):
        if self.chats:
            chat = self.chats[key := pick(self.chats, chat)]
            self.me.ok("POST", f"chats/{key}/memory/refresh/", {})
            chat.snapshot = chat.snapshot and next(self.steps)

    @rule(chat=some, subject=some)
    def remember_in_chat(self, chat, subject):
        if self.chats:
            text, marks = self.worded(subject)
            self.turn(pick(self.chats, chat), LOCAL, f"Remember that {text}", marks)

    @rule(model=st.sampled_from([LOCAL, LOCAL, OUTSIDE, SMALL]), subject=some)
    def take_a_turn_in_every_chat(self, model, subject):
        for key in self.chats:
            self.turn(key, model, f"{pick(SUBJECTS, subject)} what?")

    def teardown(self):
        self.take_a_turn_in_every_chat(LOCAL, 0)

    def may_send(self, chat, model):
        choice = self.switches["outside_models"]
        leaves = choice == "always" or (choice == "ask" and chat.send_outside)
        # No model is connected here, so with the owner's block none counts as local.
        allowed = self.switches["allow_outside_models"] and (model is not OUTSIDE or leaves)
        return self.is_on() and chat.enabled and not chat.temporary and model is not SMALL and allowed

    def turn(self, key, model, message, marks=None):
        chat, turn = self.chats[key], self.me.turn(message, key, model)
        for event in (event for event in turn["events"] if event["type"] == "saved"):
            assert self.is_on() and chat.enabled and not chat.temporary  # noqa: PT018
            assert event["note"]["project"] == chat.place
            self.took(event["note"], marks)
        given = set(MARK.findall(turn["standing"] + turn["recalled"]))
        places = {chat.place} if self.alone[chat.place] else {chat.place, None}
        in_scope = {key: note for key, note in self.notes.items() if note.place in places}
        if not self.may_send(chat, model):
            assert (given, turn["sent"], bool(turn["withheld"])) == (set(), [], True)
            Machine.turns_without += 1
            return
        assert turn["withheld"] is None
        chat.snapshot = chat.snapshot or next(self.steps)
        assert set(turn["sent"]) <= in_scope.keys()
        assert given <= {
            mark for note in in_scope.values() for mark, step in note.marks.items() if step < chat.snapshot
        }
        assert set(MARK.findall(self.me.ok("GET", f"chats/{key}/memory/")["exact_text"])) == given
        Machine.turns_with_notes += bool(given)


def test_no_turn_ever_holds_a_note_that_it_should_not(owner):
    owner.add("My kayak is called Zed999999")
    run_state_machine_as_test(lambda: Machine(owner), settings=settings(max_examples=30, stateful_step_count=30))
    assert min(Machine.turns_with_notes, Machine.turns_without) > 30
