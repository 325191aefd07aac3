# How Python confines itself, before it imports anything for a program. The host
# decides all of it (see confine.Guest), and this only makes the system calls.
# It is run as one script with serve.py, which follows it.

import binascii
import os
import sys

RULESET = 4  # the descriptor of Landlock's ruleset
PR_SET_NO_NEW_PRIVS = 38
SECCOMP_SET_MODE_FILTER = 1
SECCOMP_FILTER_FLAG_TSYNC = 1
INSTRUCTION_SIZE = 8


def describe_installation():
    """Returns a python.installation."""
    prefixes = {sys.prefix, sys.exec_prefix, sys.base_prefix, sys.base_exec_prefix}
    return {"pid": os.getpid(), "path": sys.path, "prefixes": sorted(prefixes)}


def confine(steps):
    """Takes confine.Steps, and returns a confine.Outcome."""
    outcome = {}
    for layer, number, enter in [
        ("landlock", steps["restrict_self"], enter_landlock),
        ("seccomp", steps["seccomp"], enter_seccomp),
    ]:
        try:
            if number:
                enter(number, steps)
        except (ImportError, OSError) as error:
            outcome[layer] = f"python3 could not enter it: {error}"
    return outcome


def enter_landlock(number, steps):
    with open(RULESET, "rb", buffering=0):
        threads = len(os.listdir("/proc/self/task"))
        call_kernel(number, RULESET, 0)
    if threads > 1:  # Landlock holds only this thread, and those that it starts
        raise OSError("it had already started a thread")


def enter_seccomp(number, steps):
    import ctypes

    class Program(ctypes.Structure):
        _fields_ = [("length", ctypes.c_ushort), ("filter", ctypes.c_char_p)]

    code = binascii.a2b_base64(steps["filter"])
    program = Program(len(code) // INSTRUCTION_SIZE, code)
    call_kernel(number, SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_TSYNC, ctypes.addressof(program))


def call_kernel(number, *arguments):
    """Makes a system call that needs no_new_privs, and that gives 0 if it succeeds."""
    import ctypes

    if ctypes.sizeof(ctypes.c_void_p) != 8:  # its calls have other numbers
        raise OSError("it is not a 64-bit program")
    libc = ctypes.CDLL(None, use_errno=True)
    for function, words in (libc.prctl, [PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0]), (libc.syscall, [number, *arguments]):
        if function(*map(ctypes.c_long, words)) != 0:
            raise OSError(os.strerror(ctypes.get_errno()))


