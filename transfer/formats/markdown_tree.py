"""Memory as a tree of Markdown files, and what a person has changed in one. docs/formats.md shows the layout."""

import posixpath
import re
import unicodedata
from collections import defaultdict, deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from urllib.parse import quote, unquote
from uuid import UUID

from markdown_it.common.utils import unescapeAll

from language import pairing
from language.tidy import tidy
from transfer.formats import agent_files, layouts, lines
from transfer.formats.layouts import Entry, Section, escape

INDEX = agent_files.INDEX
PROJECTS = "projects"
TOPICS = {
    "instruction": "Instructions",
    "preference": "Preferences",
    "fact": "Facts",
    "context": "Context",
    "other": "Other",
}

_FILE_NAMES = {kind: f"{title.lower()}.md" for kind, title in TOPICS.items()}
_IN_PROJECT = " in project: "
_MAX_SLUG = 40
_DEVICE = re.compile(r"con|prn|aux|nul|(?:com|lpt)\d")  # names that Windows gives no folder
_COMMENT = re.compile(
    rf"(?<!\\)<!--\s*remembrancer\s+(?P<kind>index|{'|'.join(TOPICS)})"
    r"\s+(?:account|project\s+(?P<place>[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}))"
    r"(?:\s+stamp\s+(?P<stamp>[^\s<>]+))?\s*-->"
)
_TITLE = re.compile(rf"(?:# )?\w+{_IN_PROJECT}(.+)")
_COMMENT_LINE = re.compile(rf"(?:\A|[\r\n])[ \t]*{_COMMENT.pattern}")
_BULLET = re.compile(r"\s*(?:[-*+]|\d+[.)])\s|\s*•")
_LINK = re.compile(r"\[.*\]\([^()\s]*\.md\)")
_REWORDED, _REWORDED_AND_MOVED = 0.4, 0.6  # the least likeness of a line to the note that it replaces


@dataclass(frozen=True)
class Leaf:
    id: UUID
    text: str
    kind: str
    pinned: bool
    place: UUID | None


@dataclass(frozen=True)
class TopicFile:
    path: str
    kind: str | None  # None in an index, and in a new file that is named for no kind
    place: UUID | None
    stamp: str  # empty where the file has none
    lines: list[tuple[int, str]]


@dataclass(frozen=True)
class Addition:
    path: str
    line: int
    text: str
    kind: str | None
    place: UUID | None


@dataclass(frozen=True)
class Change:
    path: str
    line: int
    id: UUID
    old: str
    text: str
    kind: str
    place: UUID | None


@dataclass(frozen=True)
class Removal:
    path: str
    id: UUID
    old: str


@dataclass(frozen=True)
class Changes:
    additions: list[Addition]
    changes: list[Change]
    removals: list[Removal]


Stamp = Callable[[list[Leaf]], str]


def write_tree(notes: list[Leaf], projects: dict[UUID, str], stamp: Stamp | None = None) -> dict[str, str]:
    """Each file's path and text. Without `stamp` the files have no comments, and are for reading only."""
    by_place = defaultdict(list)
    for note in notes:
        by_place[note.place].append(note)
    names = {place: tidy(name) for place, name in projects.items()}
    folders = _folders(names)
    links = [
        f"- [{escape(names[place])}]({folder}/{INDEX}): {_count(by_place[place])}" for place, folder in folders.items()
    ]
    files = _write_place(None, "", by_place[None], stamp, ["## Projects", "\n".join(links)] if links else [])
    for place, folder in folders.items():
        written = _write_place(place, _IN_PROJECT + escape(names[place]), by_place[place], stamp, [])
        files |= {f"{folder}/{name}": text for name, text in written.items()}
    return files


def apart(written: str) -> tuple[str, str, str]:
    """A file from `write_tree` as its text, its comment, and a key that holds no name of the person's."""
    comment = _comment(written)
    assert comment is not None
    return written[: comment.start()].rstrip() + "\n", comment[0], f"{comment['place'] or 'account'}.{comment['kind']}"


def keys_of(note: Leaf) -> list[str]:
    """The keys of the files that show a note."""
    return [f"{note.place or 'account'}.{kind}" for kind in ([note.kind, "index"] if note.pinned else [note.kind])]


def read_tree(files: dict[str, str]) -> list[TopicFile]:
    """The topic files, and any index that has bullets added to it. `strays` names the files that are left out."""
    places = _folder_places(files)
    found = []
    for path, text in files.items():
        comment, folder = _comment(text), posixpath.dirname(path)
        if comment or folder in places:
            file = _read_file(path, text, _place(comment) if comment else places[folder])
            if file.lines or file.stamp:
                found.append(file)
    return found


def strays(files: dict[str, str]) -> list[str]:
    """The files of which neither their comment nor their folder tells whose notes they hold."""
    places = _folder_places(files)
    return [path for path, text in files.items() if posixpath.dirname(path) not in places and not _comment(text)]


def is_tree(files: dict[str, str]) -> bool:
    """Only a comment that begins its line counts, since a note in a text export may quote one."""
    return any(map(_COMMENT_LINE.search, files.values()))


def read_entries(files: dict[str, str]) -> Iterator[Entry]:
    """The tree as an import sees it: every line is new, and a project is known by its id and its name."""
    topics = read_tree(files) + [_read_file(path, files[path], None) for path in strays(files)]
    sections: dict[UUID | None, Section] = {}
    for topic in topics:
        if topic.place and (title := next(filter(None, map(_title, lines.split(files[topic.path]))), None)):
            sections.setdefault(topic.place, Section(title, str(topic.place)))
    for topic in topics:
        if topic.place and topic.place not in sections:
            sections[topic.place] = Section(f"Project {topic.place.hex[:8]}", str(topic.place))
        for number, text in topic.lines:
            yield Entry(number, text, sections.get(topic.place), {"kind": topic.kind} if topic.kind else {})


def compare(files: list[TopicFile], base: Callable[[TopicFile], list[Leaf]]) -> Changes:
    """What the person did to the files. `base` gives the notes that a stamped file held when it was written."""
    gone: dict[UUID, tuple[str, Leaf]] = {}
    kept: set[UUID] = set()
    new: list[Addition] = []
    for file in files:
        held = base(file) if file.stamp else []
        gone |= {note.id: (file.path, note) for note in held}
        written = [Addition(file.path, number, text, file.kind, file.place) for number, text in file.lines]
        untouched = _same_text(held, written)
        kept |= {note.id for note in untouched.values()}
        new += [line for line in written if line not in untouched]
    gone = {key: value for key, value in gone.items() if key not in kept}  # a copied file holds the same notes again

    paired = _same_text([note for _, note in gone.values()], new)
    left: dict[str, tuple[list[Leaf], list[Addition]]] = defaultdict(lambda: ([], []))
    moved = {note.id for note in paired.values()}
    for path, note in gone.values():
        if note.id not in moved:
            left[path][0].append(note)
    for line in new:
        if line not in paired:
            left[line.path][1].append(line)
    for notes, written in left.values():
        paired |= _like_text(notes, written, _REWORDED)
    for note in paired.values():
        del gone[note.id]
    rest = [line for line in new if line not in paired]
    for line, note in _like_text([note for _, note in gone.values()], rest, _REWORDED_AND_MOVED).items():
        paired[line] = gone.pop(note.id)[1]

    return Changes(
        [line for line in new if line not in paired],
        [change for line in new if line in paired and (change := _change(paired[line], line))],
        [Removal(path, note.id, note.text) for path, note in gone.values()],
    )


def _same_text(notes: list[Leaf], written: list[Addition]) -> dict[Addition, Leaf]:
    waiting: dict[str, deque[Leaf]] = defaultdict(deque)
    for note in notes:
        waiting[tidy(note.text)].append(note)
    return {line: waiting[line.text].popleft() for line in written if waiting.get(line.text)}


def _like_text(notes: list[Leaf], written: list[Addition], least: float) -> dict[Addition, Leaf]:
    pairs = pairing.pair([note.text for note in notes], [line.text for line in written], least)
    return {written[after]: notes[before] for before, after in pairs}


def _change(note: Leaf, line: Addition) -> Change | None:
    kind = line.kind or note.kind
    if (line.text, kind, line.place) == (tidy(note.text), note.kind, note.place):
        return None
    return Change(line.path, line.line, note.id, note.text, line.text, kind, line.place)


def _write_place(
    place: UUID | None, whose: str, notes: list[Leaf], stamp: Stamp | None, ending: list[str]
) -> dict[str, str]:
    topics = {kind: held for kind in TOPICS if (held := [note for note in notes if note.kind == kind])}
    index = [f"# Memory{whose}"]
    if "instruction" in topics:
        index.append(f"Read {_FILE_NAMES['instruction']} first. Read the other files when you need them.")
    links = [f"- [{TOPICS[kind]}]({_FILE_NAMES[kind]}): {_count(held)}" for kind, held in topics.items()]
    index.append("\n".join(links) or "There are no notes here yet.")
    if pinned := [f"> {escape(tidy(note.text))}" for note in notes if note.pinned]:
        index += ["## Pinned", "These are copies. To change one, edit its topic file.", "\n>\n".join(pinned)]
    files = {INDEX: [*index, *ending, _write_comment("index", place, "") if stamp else ""]}
    for kind, held in topics.items():
        bullets = "\n".join(f"- {escape(tidy(note.text))}" for note in held)
        comment = _write_comment(kind, place, stamp(held)) if stamp else ""
        files[_FILE_NAMES[kind]] = [f"# {TOPICS[kind]}{whose}", bullets, comment]
    return {name: "\n\n".join(filter(None, parts)) + "\n" for name, parts in files.items()}


def _write_comment(kind: str, place: UUID | None, stamp: str) -> str:
    sealed = f" stamp {quote(stamp, safe='+/=:')}" if stamp else ""
    return f"<!-- remembrancer {kind} {f'project {place}' if place else 'account'}{sealed} -->"


def _count(notes: list[Leaf]) -> str:
    return "1 note" if len(notes) == 1 else f"{len(notes):,} notes"


def _folders(names: dict[UUID, str]) -> dict[UUID, str]:
    """A folder for each project: letters, digits and hyphens, and distinct even where letter case is ignored."""
    folders, taken = {}, set()
    for place, name in sorted(names.items(), key=lambda item: (item[1].casefold(), item[0])):
        letters = (c if unicodedata.category(c)[0] in "LMN" else " " for c in unicodedata.normalize("NFKC", name))
        stem = "-".join("".join(letters).lower()[:_MAX_SLUG].split())
        slug, number = stem if any(map(str.isalnum, stem)) else "project", 1
        stem = slug
        while (key := unicodedata.normalize("NFD", slug.upper().casefold())) in taken or _DEVICE.fullmatch(slug):
            number += 1
            slug = f"{stem}-{number}"
        taken.add(key)
        folders[place] = f"{PROJECTS}/{slug}"
    return folders


def _comment(text: str) -> re.Match[str] | None:
    """The file's own comment is its last: lines pasted from another file may have brought one along."""
    return next(reversed(list(_COMMENT.finditer(text))), None)


def _title(line: str) -> str:
    return tidy(unescapeAll(title[1])) if (title := _TITLE.match(tidy(line))) else ""


def _place(comment: re.Match[str]) -> UUID | None:
    return UUID(comment["place"]) if comment["place"] else None


def _folder_places(files: dict[str, str]) -> dict[str, UUID | None]:
    """A folder belongs where its index says, or else where all of its topic files say."""
    indexes, topics = {}, defaultdict(set)
    for path, text in files.items():
        if (comment := _comment(text)) and comment["kind"] == "index":
            indexes[posixpath.dirname(path)] = _place(comment)
        elif comment:
            topics[posixpath.dirname(path)].add(_place(comment))
    return {"": None} | {folder: places.pop() for folder, places in topics.items() if len(places) == 1} | indexes


def _read_file(path: str, text: str, place: UUID | None) -> TopicFile:
    comment, name = _comment(text), posixpath.basename(path).lower()
    _, body = agent_files.front_matter(text.removeprefix("\ufeff"))
    body = _COMMENT.sub(lambda found: "\n" * found[0].count("\n"), body)
    found = [(entry.line, entry.text) for entry in layouts.read_markdown(body)]
    if comment["kind"] == "index" if comment else name == INDEX.lower():
        source = lines.split(body)
        added = [(number, note) for number, note in found if _BULLET.match(source[number - 1])]
        return TopicFile(path, None, place, "", [(number, note) for number, note in added if not _LINK.match(note)])
    if comment:
        return TopicFile(path, comment["kind"], place, unquote(comment["stamp"] or ""), found)
    kind = next((kind for kind in TOPICS if name in (_FILE_NAMES[kind], f"{kind}.md")), None)
    return TopicFile(path, kind, place, "", found)
