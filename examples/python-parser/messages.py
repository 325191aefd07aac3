"""Problems, and their wording from the catalogue (spec/messages.md)."""

import json
import re
import unicodedata
from typing import NamedTuple


class Constant(NamedTuple):
    """An argument that is one of the catalogue's fixed texts."""

    name: str


class Message:
    """An entry of the catalogue with its arguments, not yet worded."""

    def __init__(self, entry, *arguments):
        self.entry = entry
        self.arguments = arguments


class Problem(Exception):
    """What stops the reading of a file: an entry that has a code, at a line."""

    def __init__(self, line, entry, *arguments):
        self.line = line
        self.message = Message(entry, *arguments)


def clip(text):
    return text if len(text) <= 1000 else text[:1000] + "..."


def cap(text):
    return text if len(text.encode()) <= 16384 else clip(text)


def describe_character(character):
    number = f"U+{ord(character):04X}"
    if character == " " or unicodedata.category(character)[0] in "LMNPS":
        return f"{number} '{character}'"
    return number


# Only the filters and tests that the parser's entries use.
FILTERS = {
    "cap": cap,
    "clip": clip,
    "mib": lambda size: size // 2**20,
    "unicode": describe_character,
}
TESTS = {"is": str.__eq__}

HOLE = re.compile(r"\$\{([^}]*)\}")


def fill(template, values):
    def fill_hole(hole):
        name, *filters = hole[1].split("|")
        value = values[name]
        for filter_name in filters:
            value = FILTERS[filter_name](value)
        return str(value)

    return HOLE.sub(fill_hole, template)


def holds(condition, values):
    test = TESTS[condition["test"]]
    return test(fill(condition["left"], values), fill(condition["right"], values))


class Catalogue:
    def __init__(self, path):
        with open(path, encoding="utf-8") as file:
            content = json.load(file)
        self.constants = content["constants"]
        self.entries = content["messages"]

    def word(self, problem, file):
        """Returns a problem as a reply holds it."""
        form, values = self.choose_form(problem.message)
        return {
            "code": fill(form["code"], values),
            "file": file,
            "fixes": [fill(fix, values) for fix in form.get("fixes", [])],
            "line": problem.line,
            "message": fill(form["text"], values),
        }

    def choose_form(self, message):
        """Returns the first form whose conditions hold, and the values for its holes."""
        entry = self.entries[message.entry]
        values = {
            parameter["name"]: self.value_of(argument)
            for parameter, argument in zip(entry["parameters"], message.arguments, strict=True)
        }
        for form in entry["forms"]:
            if all(holds(condition, values) for condition in form.get("when", [])):
                return form, values

    def value_of(self, argument):
        if isinstance(argument, Constant):
            return self.constants[argument.name]
        if isinstance(argument, Message):
            form, values = self.choose_form(argument)
            return fill(form["text"], values)
        return argument
