"""An edited Markdown tree on its way back: one file, or a zip."""

import io
import posixpath

from core.exceptions import Refusal
from transfer.formats import lines, markdown_tree
from transfer.formats.decoding import decode, measure, require_few_lines
from transfer.formats.zips import Zip, is_zip

MARKDOWN_FILES = r"[^/]*\.(?:md|markdown)"
SUPPORTED = "Upload the zip from Browse memories, or one of its Markdown files."


def read_tree_upload(name: str, content: bytes) -> dict[str, str]:
    """Each file's path in the tree, and its text."""
    file = io.BytesIO(content)
    size = measure(file)
    files = _of_zip(Zip(file, size)) if is_zip(file) else _of_one(name, decode(content))
    if strays := markdown_tree.strays(files):
        raise Refusal(
            "unknown_folder",
            f"{strays[0][-200:]} is in a folder that belongs to no project. "
            f"Move it beside the {markdown_tree.INDEX} of the account or of a project.",
        )
    return {path: "\n".join(lines.split(text)) for path, text in files.items()}


def read_edited(path: str, text: str) -> dict[str, str]:
    """One file that was edited in place."""
    require_few_lines([text])
    return {path: "\n".join(lines.split(text))}


def without_top_folders(files: dict[str, str]) -> dict[str, str]:
    """Zipping an unpacked folder puts every path inside that folder."""
    shared = posixpath.commonprefix([path.split("/")[:-1] for path in files])
    depth = len(shared)
    if markdown_tree.PROJECTS in shared[-2:] and not markdown_tree.is_tree(
        files
    ):  # as top-level files, these would be the account's
        depth = shared.index(markdown_tree.PROJECTS)
    return {path.split("/", depth)[-1]: text for path, text in files.items()}


def _of_zip(archive: Zip) -> dict[str, str]:
    if not (paths := archive.paths(MARKDOWN_FILES)):
        raise archive.unknown(SUPPORTED)
    return without_top_folders(archive.texts(paths))


def _of_one(name: str, text: str) -> dict[str, str]:
    require_few_lines([text])
    files = {posixpath.basename(name.replace("\\", "/")): text}
    if not markdown_tree.is_tree(files) and not name.lower().endswith((".md", ".markdown", ".txt")):
        raise Refusal("unknown_layout", f"This is not a Markdown file. {SUPPORTED}")
    return files
