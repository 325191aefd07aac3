"""A Sabline runtime that offers only `parse` (spec/protocol.md).

Usage: python3 runtime.py MESSAGES_JSON
"""

import base64
import json
import os
import re
import sys

from grammar import Parser
from messages import Catalogue, Problem
from source import File, read_entry
from tokens import tokenize
from tree import flatten

GREETING = {"name": "python-parser", "ops": ["parse"], "protocol": "lockstep.exec/1", "version": "1"}
MAX_FRAME = 512 * 2**20
HOST_GONE = 3

# The grammar's limits allow 4000 blocks of 4 calls each, 1000 operands of 16 and 1000 types of 3.
MAX_CALLS = 36_000


def main():
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    catalogue = Catalogue(sys.argv[1])
    sys.setrecursionlimit(MAX_CALLS)
    send(encode({"hello": GREETING}))
    for line in sys.stdin.buffer:
        if not line.strip():
            continue
        request = {}
        try:
            request = decode(line)
            frame = encode({"end": parse(request, catalogue)})
        except (ValueError, RecursionError) as error:
            frame = encode({"end": {"rejected": str(error)}})
        send(frame)
        if request.get("memory_cap"):
            return


def parse(request, catalogue):
    """Returns the reply to a request. Raises ValueError for one that must be rejected."""
    if field(request, "op", str) != "parse":
        raise ValueError("the only op is parse")
    path = field(request, "path", str)
    directory = field(request, "dir", str)
    if not path or not os.path.isabs(directory):
        raise ValueError("parse needs a path and an absolute dir")
    sources = [decode_file(file) for file in field(request, "sources", list)]
    try:
        text = read_entry(path, directory, sources)
        declarations = Parser(tokenize(text)).file()
    except Problem as problem:
        return {"problem": catalogue.word(problem, path), "tree": []}
    return {"problem": None, "tree": flatten(declarations)}


def field(holder, key, kind):
    """Returns a field of a JSON object, or kind's empty value if it is absent or null."""
    if not isinstance(holder, dict):
        raise ValueError(f"{key} must be in an object")
    value = holder.get(key)
    if value is None:
        return kind()
    if not isinstance(value, kind):
        raise ValueError(f"{key} has the wrong type")
    return re.sub("[\ud800-\udfff]", "\ufffd", value) if kind is str else value


def decode(line):
    # Each bad byte becomes a lone surrogate, which field then replaces.
    request = json.loads(line.decode(errors="surrogateescape"))
    if not isinstance(request, dict):
        raise ValueError("a request is a JSON object")
    return request


def decode_file(file):
    data = base64.b64decode(field(file, "data", str), validate=True)
    return File(field(file, "path", str), data, field(file, "fault", str))


def encode(frame):
    """Returns a frame as canonical JSON. Python's escapes are the protocol's."""
    data = json.dumps(frame, sort_keys=True, separators=(",", ":")).encode() + b"\n"
    if len(data) > MAX_FRAME:
        raise ValueError("the reply is longer than a frame may be")
    return data


def send(data):
    try:
        sys.stdout.buffer.write(data)
        sys.stdout.buffer.flush()
    except BrokenPipeError:
        os._exit(HOST_GONE)  # sys.exit would try to flush again


if __name__ == "__main__":
    main()
