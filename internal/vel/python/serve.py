# Answers the py builtins of one run, on Python 3.8 or later.
#
# Each line of standard input is a protocol.PythonCall. The arguments are the
# descriptor for each protocol.Answer, the most bytes in a result, the bytes by
# which this process may grow, or 0, and then "confine" if the first two lines are
# for confine.py.

import contextlib
import importlib
import itertools
import json
import os
import re
import site
import sys
import types

INTEGER = re.compile(r"[+-]?[0-9]+")
DECIMAL = re.compile(r"[+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([eE][+-]?[0-9]+)?")
SURROGATE = re.compile(r"[\ud800-\udfff]")
MAX_REASON = 2000

# The modules that these are parts of. Any other _name is a part of name.
PART_OF = {
    "posix": ["os"],
    "nt": ["os"],
    "posixpath": ["os"],
    "ntpath": ["os"],
    "genericpath": ["os"],
    "_collections_abc": ["collections"],
    "_hashlib": ["hashlib", "hmac"],
    "_operator": ["operator", "hmac"],
    "_thread": ["threading"],
}
FUNCTIONS = (types.FunctionType, types.BuiltinFunctionType, types.MethodType)


class Failure(Exception):
    """A call cannot be made, for a reason that needs no exception's name."""


class Reached(Exception):
    """A call has come to a module that is not granted."""


def owner(thing):
    """Returns the module that thing belongs to, or None for a plain value."""
    if isinstance(thing, types.ModuleType):
        return getattr(thing, "__name__", "<unknown>")
    if isinstance(thing, FUNCTIONS) and getattr(thing, "__self__", None) is not None:
        return owner(thing.__self__)
    if isinstance(thing, (types.MethodDescriptorType, types.WrapperDescriptorType)):
        return owner(thing.__objclass__)
    if isinstance(thing, types.FrameType):  # it holds every builtin
        return "builtins"
    module = getattr(thing, "__module__", None)
    if isinstance(module, str):
        return module
    if isinstance(thing, (type, types.FunctionType)):
        return "<unknown>"
    module = type(thing).__module__
    return None if module == "builtins" else module


def is_own(parent, name, thing):
    """Whether parent's attribute is a method of it, or a name that it exports."""
    if isinstance(thing, types.ModuleType):
        return False
    if isinstance(parent, types.ModuleType):
        return name in getattr(parent, "__all__", ())
    if not isinstance(thing, FUNCTIONS):
        return False
    receiver = getattr(thing, "__self__", None)
    return receiver is parent or receiver is type(parent)


class Grants:
    """Finds what a call names, and raises Reached on leaving the granted modules."""

    def __init__(self, modules):
        self.modules = modules  # none if all are granted

    def check(self, thing):
        module = owner(thing) if self.modules else None
        if module is None:
            return
        top = module.partition(".")[0]
        wholes = PART_OF.get(top, [re.sub("^_(?=[^_])", "", top)])
        if not any(name in self.modules for name in [top, *wholes]):
            raise Reached(wholes[0] or "<unknown>")

    def check_held(self, thing):
        """A handle may hold any object that a granted module made, but only granted code."""
        if isinstance(thing, (types.ModuleType, type, *FUNCTIONS)):
            self.check(thing)

    def module(self, path):
        """Imports as much of a dotted path as names modules; the rest is attributes."""
        name, *steps = path.split(".")
        if self.modules and name not in self.modules:
            raise Reached(name)
        thing = importlib.import_module(name)
        while steps and steps[0] and hasattr(thing, "__path__"):
            name += "." + steps[0]
            try:
                thing = importlib.import_module(name)
            except ModuleNotFoundError as error:
                if error.name != name:
                    raise
                break
            self.check(thing)
            del steps[0]
        return self.attribute(thing, ".".join(steps)) if steps else thing

    def attribute(self, thing, path):
        for name in path.split("."):
            parent, thing = thing, getattr(thing, name)
            if not is_own(parent, name, thing):
                self.check(thing)
        return thing


def isolation_advice(module):
    """Says what to do if module is where only isolated mode does not look, or else nothing."""
    places = [("the working directory", "."), ("your own site directory", site.getusersitepackages())]
    places += [("PYTHONPATH", path) for path in os.environ.get("PYTHONPATH", "").split(os.pathsep) if path]
    for place, path in places:
        found = os.path.join(path, module)
        if os.path.isfile(found + ".py") or os.path.isfile(os.path.join(found, "__init__.py")):
            return (
                f"; it is in {place}, which isolated mode does not search:"
                " install it in a virtual environment, and put that first on PATH"
            )
    return ""


def as_number(text):
    if INTEGER.fullmatch(text):
        return int(text)
    return float(text) if DECIMAL.fullmatch(text) else text


def call_with_texts(function, texts):
    """Tries numbers, strings and bytes, but no list twice. The first TypeError stands."""
    tried, errors = [], []
    for convert in as_number, str, str.encode:
        arguments = [convert(text) for text in texts]
        if arguments not in tried:
            tried.append(arguments)
            try:
                return function(*arguments)
            except TypeError as error:
                errors.append(error)
    raise errors[0]


def as_int64(result):
    number = int(result)
    if not -(2**63) <= number < 2**63:
        raise Failure("the result does not fit in 64 bits")
    return number


def is_handle(value):
    return isinstance(value, dict) and len(value) == 1 and type(value.get("handle")) is int


class Run:
    """The handles of a run, and the builtins that use them."""

    CONVERSIONS = {"py": str, "py_int": as_int64, "py_float": float}

    def __init__(self, max_result, memory_cap):
        self.max_result = max_result
        self.memory_cap = memory_cap
        self.handles = {}
        self.numbers = itertools.count(2)
        self.grants = None  # those of the call being answered

    def answer(self, call):
        self.grants = Grants(call.get("modules"))
        try:
            return self.perform(call)
        except Reached as module:
            return {"reached": str(module)}
        except BaseException as error:  # SystemExit too
            return {"fail": self.reason(error)[:MAX_REASON]}

    def reason(self, error):
        if isinstance(error, Failure):
            return str(error)
        if isinstance(error, MemoryError) and self.memory_cap:
            return f"MemoryError: Python may grow by at most {self.memory_cap} bytes"
        name, detail = type(error).__name__, ""
        with contextlib.suppress(Exception):
            detail = str(error)
            if isinstance(error, ModuleNotFoundError):
                detail += isolation_advice(error.name)
        return f"{name}: {detail}" if detail else name

    def perform(self, call):
        builtin, name = call["builtin"], call.get("name", "")
        if builtin == "py_close":
            close = getattr(self.handles.pop(call.get("handle"), None), "close", None)
            if callable(close):
                close()
            return {}
        if builtin in ("py_do", "py_field"):
            root = self.held(call.get("handle", 0))
        elif builtin in ("py_json", "py_new", *self.CONVERSIONS):
            root = self.grants.module(call.get("module", ""))
        else:
            raise Failure(f"there is no builtin '{builtin}'")
        target = self.grants.attribute(root, name)

        if builtin == "py_field":
            if target is None:
                raise Failure(f"the field '{name}' is None")
            return self.json_answer(target)
        if builtin in self.CONVERSIONS:
            result = call_with_texts(target, call.get("texts", []))
            return self.text_answer(str(self.CONVERSIONS[builtin](result)))
        result = self.call_with_json(target, call.get("json", ""))
        if builtin == "py_new":
            return {"handle": {"id": self.keep(result), "type": type(result).__name__}}
        return self.json_answer(result)

    def call_with_json(self, function, text):
        try:
            arguments = json.loads(text)
        except ValueError as error:
            raise Failure(f"the arguments are not JSON: {error}") from None
        if not isinstance(arguments, list):
            raise Failure("the arguments must be a JSON list")
        keywords = {}
        if arguments and isinstance(arguments[-1], dict) and not is_handle(arguments[-1]):
            keywords = arguments.pop()
        return function(*self.resolve(arguments), **self.resolve(keywords))

    def resolve(self, value):
        """Returns a JSON value with each handle, at any depth, replaced by its object."""
        if is_handle(value):
            return self.held(value["handle"])
        if isinstance(value, dict):
            return {key: self.resolve(item) for key, item in value.items()}
        if isinstance(value, list):
            return [self.resolve(item) for item in value]
        return value

    def held(self, number):
        if number not in self.handles:
            raise Failure(f"handle {number} is not open")
        self.grants.check_held(self.handles[number])
        return self.handles[number]

    def keep(self, thing):
        self.grants.check_held(thing)
        number = next(self.numbers)
        self.handles[number] = thing
        return number

    def json_answer(self, result):
        try:
            text = json.dumps(result, ensure_ascii=False)
        except (TypeError, ValueError, RecursionError):
            text = json.dumps({"handle": self.keep(result)})
        return self.text_answer(text)

    def text_answer(self, text):
        if len(text) > self.max_result or len(text.encode(errors="surrogatepass")) > self.max_result:
            raise Failure(f"the result is longer than the limit of {self.max_result >> 20} MiB")
        return {"text": text}


def cap_memory(growth):
    """Limits this process's data to what it has now and growth, if the system can."""
    used = 0
    with contextlib.suppress(OSError), open("/proc/self/statm") as statm:
        used = int(statm.read().split()[5]) * os.sysconf("SC_PAGE_SIZE")
    # Only a limit that is lower already, or too large to matter, is refused.
    with contextlib.suppress(ImportError, ValueError, OverflowError):
        import resource

        soft, _ = resource.getrlimit(resource.RLIMIT_DATA)
        if soft == resource.RLIM_INFINITY or used + growth < soft:
            resource.setrlimit(resource.RLIMIT_DATA, (used + growth, used + growth))


def take_pipes(descriptor):
    """Returns the files of calls and answers, which no child inherits, and empties stdin."""
    if os.name == "nt":
        import msvcrt

        descriptor = msvcrt.open_osfhandle(descriptor, os.O_WRONLY)
    os.set_inheritable(descriptor, False)
    calls = open(os.dup(0), "rb")
    with open(os.devnull, "rb") as nothing:
        os.dup2(nothing.fileno(), 0)
    return calls, open(descriptor, "wb")


def main():
    descriptor, max_result, memory_cap = map(int, sys.argv[1:4])
    must_confine = sys.argv[4:] == ["confine"]
    del sys.argv[1:]
    calls, answers = take_pipes(descriptor)

    def send(answer):
        answers.write(SURROGATE.sub("\ufffd", json.dumps(answer, ensure_ascii=False) + "\n").encode())
        answers.flush()

    if memory_cap:
        cap_memory(memory_cap)
    if must_confine:
        calls.readline()
        send(describe_installation())
        steps = calls.readline()
        if not steps:  # the host has given up
            return
        send(confine(json.loads(steps)))
    run, pid = Run(max_result, memory_cap), os.getpid()
    for line in calls:
        answer = run.answer(json.loads(line))
        for stream in sys.stdout, sys.stderr:  # a module may have put buffered ones there
            with contextlib.suppress(Exception):
                stream.flush()
        if os.getpid() != pid:  # the call forked, and only one may answer
            os._exit(0)
        send(answer)


main()
