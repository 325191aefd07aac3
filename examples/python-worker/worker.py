"""Puts Python's re module before the gate, as "grep -E -f FILE"."""

import base64
import json
import re
import sys
from pathlib import Path


def run(program, stdin):
    """Does what a command would do for one case. Returns stdout, stderr and the status."""
    try:
        pattern = re.compile(program.rstrip(b"\n"))
    except re.error as error:
        return b"", f"{error}\n".encode(), 2
    lines = [line for line in stdin.splitlines(keepends=True) if pattern.search(line.rstrip(b"\n"))]
    return b"".join(lines), b"", 0 if lines else 1


for line in sys.stdin.buffer:
    request = json.loads(line)
    if "stdin_base64" in request:
        stdin = base64.b64decode(request["stdin_base64"])
    else:
        stdin = request["stdin"].encode()
    stdout, stderr, status = run(Path(request["dir"], request["path"]).read_bytes(), stdin)
    reply = {
        "id": request["id"],
        "stdout_base64": base64.b64encode(stdout).decode(),
        "stderr_base64": base64.b64encode(stderr).decode(),
        "status": status,
    }
    print(json.dumps(reply), flush=True)
