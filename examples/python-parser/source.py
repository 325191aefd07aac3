"""From a request to the text of its entry file (spec/syntax.md, "Source text")."""

import errno
import os
import stat
from typing import NamedTuple

from messages import Problem

MAX_BYTES = 16 * 2**20


class File(NamedTuple):
    """A file of the request, which stands in for one on disk."""

    path: str
    data: bytes
    fault: str  # why the host could not read it, if it could not


def read_entry(path, directory, sources):
    """Returns the text of the file at path, with every line ending in LF."""
    data = read_bytes(path, directory, sources)
    if len(data) > MAX_BYTES:
        raise Problem(1, "SourceTooLarge", path, MAX_BYTES)
    try:
        text = data.decode("utf-8")
    except UnicodeDecodeError:
        raise Problem(1, "NotUTF8", path) from None
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def read_bytes(path, directory, sources):
    for file in sources:
        if file.path != path:
            continue
        if file.fault:
            raise unreadable(path, file.fault)
        return file.data

    if "\0" in path:
        raise unreadable(path, os.strerror(errno.EINVAL).lower())
    location = os.path.join(directory, path)
    try:
        if not stat.S_ISREG(os.stat(location).st_mode):
            raise unreadable(path, "not a regular file")
        with open(location, "rb") as file:
            return file.read(MAX_BYTES + 1)
    except OSError as error:
        raise unreadable(path, error.strerror.lower()) from None


def unreadable(path, fault):
    return Problem(1, "EntryUnreadable", path, fault)
