"""Writes and reads memory as a tree of Markdown files. docs/formats.md shows the layout."""

import io
import posixpath
import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from urllib.parse import quote, unquote
from uuid import UUID

from markdown_it.common.utils import unescapeAll

from core.exceptions import Refusal
from language.tidy import tidy
from language.unicode import normalize
from transfer.formats import coding_agents, markdown_export
from transfer.formats.common import lines, markdown
from transfer.formats.common.decoding import decode, measure, require_few_lines
from transfer.formats.common.entries import ImportEntry, ProjectRef
from transfer.formats.common.markdown import escape
from transfer.formats.common.zips import ZipReader, is_zip

INDEX = coding_agents.INDEX
PROJECTS = "projects"
TOPICS = {
    "instruction": "Instructions",
    "preference": "Preferences",
    "fact": "Facts",
    "context": "Context",
    "other": "Other",
}
SUPPORTED = "Upload the zip from Browse memories, or one of its Markdown files."

_MARKDOWN_FILES = r"[^/]*\.(?:md|markdown)"
_FILE_NAMES = {kind: f"{title.lower()}.md" for kind, title in TOPICS.items()}
_IN_PROJECT = " in project: "
_MAX_SLUG = 40
_DEVICE = re.compile(r"con|prn|aux|nul|(?:com|lpt)\d")  # Windows forbids these as folder names
_COMMENT = re.compile(
    rf"(?<!\\)<!--\s*remembrancer\s+(?P<kind>index|{'|'.join(TOPICS)})"
    r"\s+(?:account|project\s+(?P<place>[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}))"
    r"(?:\s+stamp\s+(?P<stamp>[^\s<>]+))?\s*-->"
)
_TITLE = re.compile(rf"(?:# )?\w+{_IN_PROJECT}(.+)")
_COMMENT_LINE = re.compile(rf"(?:\A|[\r\n])[ \t]*{_COMMENT.pattern}")
_BULLET = re.compile(r"\s*(?:[-*+]|\d+[.)])\s|\s*•")
_LINK = re.compile(r"\[.*\]\([^()\s]*\.md\)")


@dataclass(frozen=True)
class TreeNote:
    id: UUID
    text: str
    kind: str
    pinned: bool
    place: UUID | None


@dataclass(frozen=True)
class TopicFile:
    path: str
    kind: str | None  # is None in an index, and in a new file whose name is not that of a kind
    place: UUID | None
    stamp: str  # is empty if the file has none
    lines: list[tuple[int, str]]


Stamp = Callable[[list[TreeNote]], str]


def write_tree(notes: list[TreeNote], projects: dict[UUID, str], stamp: Stamp | None = None) -> dict[str, str]:
    """Return each file's path and text. Without `stamp` the files have no comments, and are for reading only."""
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
    """Split a file from `write_tree` into its text, its comment, and a key that holds no project name."""
    comment = _comment(written)
    assert comment is not None
    return written[: comment.start()].rstrip() + "\n", comment[0], f"{comment['place'] or 'account'}.{comment['kind']}"


def keys_of(note: TreeNote) -> list[str]:
    """Return the keys of the files that show a note."""
    return [f"{note.place or 'account'}.{kind}" for kind in ([note.kind, "index"] if note.pinned else [note.kind])]


def read_tree(files: dict[str, str]) -> list[TopicFile]:
    """Read the topic files, and any index that has bullets added to it. The files that `strays` lists are skipped."""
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
    """List the files that have no comment and lie in a folder that belongs to no project."""
    places = _folder_places(files)
    return [path for path, text in files.items() if posixpath.dirname(path) not in places and not _comment(text)]


def is_tree(files: dict[str, str]) -> bool:
    """Only a comment that begins its line counts, since a note in a text export may quote one."""
    return any(map(_COMMENT_LINE.search, files.values()))


def read_entries(files: dict[str, str]) -> Iterator[ImportEntry]:
    """Read the tree as an import: every line is new, and a project is known by its id and its name."""
    topics = read_tree(files) + [_read_file(path, files[path], None) for path in strays(files)]
    sections: dict[UUID | None, ProjectRef] = {}
    for topic in topics:
        if topic.place and (title := next(filter(None, map(_title, lines.split(files[topic.path]))), None)):
            sections.setdefault(topic.place, ProjectRef(title, str(topic.place)))
    for topic in topics:
        if topic.place and topic.place not in sections:
            sections[topic.place] = ProjectRef(f"Project {topic.place.hex[:8]}", str(topic.place))
        for number, text in topic.lines:
            yield ImportEntry(number, text, sections.get(topic.place), {"kind": topic.kind} if topic.kind else {})


def _write_place(
    place: UUID | None, whose: str, notes: list[TreeNote], stamp: Stamp | None, ending: list[str]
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


def _count(notes: list[TreeNote]) -> str:
    return "1 note" if len(notes) == 1 else f"{len(notes):,} notes"


def _folders(names: dict[UUID, str]) -> dict[UUID, str]:
    """Name each project's folder in letters, digits and hyphens. The names differ even if case is ignored."""
    folders, taken = {}, set()
    last_numbers: dict[str, int] = {}
    for place, name in sorted(names.items(), key=lambda item: (item[1].casefold(), item[0])):
        letters = (c if unicodedata.category(c)[0] in "LMN" else " " for c in normalize("NFKC", name))
        stem = "-".join("".join(letters).lower()[:_MAX_SLUG].split())
        slug = stem = stem if any(map(str.isalnum, stem)) else "project"
        while (key := normalize("NFD", slug.upper().casefold())) in taken or _DEVICE.fullmatch(slug):
            last_numbers[stem] = last_numbers.get(stem, 1) + 1
            slug = f"{stem}-{last_numbers[stem]}"
        taken.add(key)
        folders[place] = f"{PROJECTS}/{slug}"
    return folders


def _comment(text: str) -> re.Match[str] | None:
    """Find the file's last comment. An earlier one may have been pasted in from another file."""
    return next(reversed(list(_COMMENT.finditer(text))), None)


def _title(line: str) -> str:
    return tidy(unescapeAll(title[1])) if (title := _TITLE.match(tidy(line))) else ""


def _place(comment: re.Match[str]) -> UUID | None:
    return UUID(comment["place"]) if comment["place"] else None


def _folder_places(files: dict[str, str]) -> dict[str, UUID | None]:
    """A folder belongs to the project that its index names, or else to the one that all its topic files name."""
    indexes, topics = {}, defaultdict(set)
    for path, text in files.items():
        if (comment := _comment(text)) and comment["kind"] == "index":
            indexes[posixpath.dirname(path)] = _place(comment)
        elif comment:
            topics[posixpath.dirname(path)].add(_place(comment))
    return {"": None} | {folder: places.pop() for folder, places in topics.items() if len(places) == 1} | indexes


def _read_file(path: str, text: str, place: UUID | None) -> TopicFile:
    comment, name = _comment(text), posixpath.basename(path).lower()
    _, body = markdown.front_matter(text.removeprefix("\ufeff"))
    body = _COMMENT.sub(lambda found: "\n" * found[0].count("\n"), body)
    found = [(entry.line, entry.text) for entry in markdown_export.read_markdown(body)]
    if comment["kind"] == "index" if comment else name == INDEX.lower():
        source = lines.split(body)
        added = [(number, note) for number, note in found if _BULLET.match(source[number - 1])]
        return TopicFile(path, None, place, "", [(number, note) for number, note in added if not _LINK.match(note)])
    if comment:
        return TopicFile(path, comment["kind"], place, unquote(comment["stamp"] or ""), found)
    kind = next((kind for kind in TOPICS if name in (_FILE_NAMES[kind], f"{kind}.md")), None)
    return TopicFile(path, kind, place, "", found)


def read_tree_upload(name: str, content: bytes) -> dict[str, str]:
    """Read an uploaded zip or single file, and return each file's path in the tree with its text."""
    file = io.BytesIO(content)
    size = measure(file)
    files = _files_of_zip(ZipReader(file, size)) if is_zip(file) else _single_file(name, decode(content))
    if misplaced := strays(files):
        raise Refusal(
            "unknown_folder",
            f"{misplaced[0][-200:]} is in a folder that belongs to no project. "
            f"Move it beside the {INDEX} of the account or of a project.",
        )
    return {path: "\n".join(lines.split(text)) for path, text in files.items()}


def read_edited(path: str, text: str) -> dict[str, str]:
    """Read one file that was edited in the browser."""
    require_few_lines([text])
    return {path: "\n".join(lines.split(text))}


def without_top_folders(files: dict[str, str]) -> dict[str, str]:
    """Remove the folders that all paths share. Zipping an unpacked folder puts every path inside that folder."""
    shared = posixpath.commonprefix([path.split("/")[:-1] for path in files])
    depth = len(shared)
    # A project's files keep their folder, or they would pass for the account's.
    if PROJECTS in shared[-2:] and not is_tree(files):
        depth = shared.index(PROJECTS)
    return {path.split("/", depth)[-1]: text for path, text in files.items()}


def _files_of_zip(archive: ZipReader) -> dict[str, str]:
    if not (paths := archive.paths(_MARKDOWN_FILES)):
        raise archive.unknown(SUPPORTED)
    return without_top_folders(archive.texts(paths))


def _single_file(name: str, text: str) -> dict[str, str]:
    require_few_lines([text])
    files = {posixpath.basename(name.replace("\\", "/")): text}
    if not is_tree(files) and not name.lower().endswith((".md", ".markdown", ".txt")):
        raise Refusal("unknown_layout", f"This is not a Markdown file. {SUPPORTED}")
    return files
