"""From text to tokens, and the values of literals (spec/syntax.md, "Tokens")."""

import re
from typing import NamedTuple

from messages import Problem

RESERVED = frozenset(
    """and check else ensures fail false fn for if import invariant let not or
    record requires return true try uses while""".split()
)

# The last alternative takes any other character, so the matches leave no gap.
TOKEN = re.compile(
    r"""
      (?P<blank>    [ \t\n]+ | //.* )
    | (?P<NAME>     [A-Za-z_][A-Za-z0-9_]* )
    | (?P<FLOAT>    [0-9]+\.[0-9]+ )
    | (?P<INT>      [0-9]+ )
    | (?P<TEXT>     "[^"\\\n]*(?:\\.[^"\\\n]*)*" )
    | (?P<operator> -> | [=!<>]= | [-<>=+*/%(){}\[\],:.] )
    | (?P<stray>    . )
    """,
    re.VERBOSE,
)

ESCAPES = {"n": "\n", "t": "\t", '"': '"', "\\": "\\"}
MAX_DIGITS = 4300
MAX_INT = 2**63 - 1


class Token(NamedTuple):
    kind: str  # NAME, INT, FLOAT, TEXT or END; for an operator or a reserved word, its spelling
    spelling: str
    line: int
    spaced: bool  # whether a blank or a comment comes before it


def tokenize(text):
    """Returns all the tokens of text. The last is END."""
    tokens = []
    line = 1
    spaced = False
    for match in TOKEN.finditer(text):
        kind, spelling = match.lastgroup, match[0]
        if kind == "blank":
            line += spelling.count("\n")
            spaced = True
            continue
        if spelling == '"':
            raise Problem(line, "UnclosedText")
        if kind == "stray":
            raise Problem(line, "UnexpectedCharacter", spelling)
        if kind == "operator" or spelling in RESERVED:
            kind = spelling
        tokens.append(Token(kind, spelling, line, spaced))
        spaced = False
    tokens.append(Token("END", "", line, spaced))
    return tokens


def spell(tokens):
    """Returns tokens as the source has them, with one space for each gap."""
    words = [" " + token.spelling if token.spaced else token.spelling for token in tokens]
    return "".join(words).removeprefix(" ")


def text_value(token):
    def unescape(escape):
        if escape[1] not in ESCAPES:
            raise Problem(token.line, "UnknownEscape", escape[1])
        return ESCAPES[escape[1]]

    return re.sub(r"\\(.)", unescape, token.spelling[1:-1])


def int_value(token, largest=MAX_INT):
    if len(token.spelling) > MAX_DIGITS or int(token.spelling) > largest:
        raise Problem(token.line, "IntLiteralTooLarge")
    return int(token.spelling)
