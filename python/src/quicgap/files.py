"""The JSON files that say what a folder is."""

import json
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

FORMAT_VERSION = 1

Json = dict[str, Any]


class FolderError(ValueError):
    """The folder is no run, is damaged, or comes from a newer quicgap."""


def read_text(path: Path) -> str | None:
    """Without a byte order mark, and None where there is no such file."""
    try:
        return path.read_bytes().decode("utf-8-sig", errors="replace")
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        raise FolderError(f"cannot read {path}: {error.strerror}") from error


def parse_object(text: str, where: str) -> Json:
    try:
        data = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise FolderError(f"{where} is damaged: it is not valid JSON") from error
    if not isinstance(data, dict):
        raise FolderError(f"{where} is damaged: it is not a JSON object")
    return data


def require_fields(data: object, fields: Mapping[str, type], where: str) -> None:
    for name, kind in fields.items():
        if not isinstance(data, dict) or not isinstance(data.get(name), kind):
            raise FolderError(f"{where} is damaged: {name} is missing or of the wrong type")


def require_plain_name(name: str, where: str) -> None:
    """Runs are passed around, so a name in one must not lead out of its folder."""
    if name in (".", "..") or not re.fullmatch(r"[^/\\\0]+", name):
        raise FolderError(f"{where} is damaged: {name!r} is not a plain file name")


def read_header(folder: Path, kind: str) -> Json:
    """`run.json` or `suite.json`."""
    path = folder / f"{kind}.json"
    text = read_text(path)
    if text is None:
        raise FolderError(
            f'"{folder}" is not a {kind}: {_why_not(folder, path.name)}. '
            f"Name the folder that a study wrote: the one with {path.name} in it."
        )
    header = parse_object(text, str(path))
    # Checked first, since a newer format may differ in everything else.
    version = header.get("formatVersion")
    if isinstance(version, int | float) and version > FORMAT_VERSION:
        raise FolderError(
            f"{path} has format version {version}, and this quicgap reads up to {FORMAT_VERSION}. "
            "Update quicgap to open it."
        )
    require_fields(header, {"formatVersion": int}, str(path))
    return header


def _why_not(folder: Path, file: str) -> str:
    if not folder.exists():
        return "there is no such folder"
    return f"it has no {file}" if folder.is_dir() else "it is a file"
