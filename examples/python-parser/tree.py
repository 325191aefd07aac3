"""The syntax tree, and its flat form in a reply (spec/protocol.md, "parse")."""


class Node:
    """A node of the tree. Some kinds have no line, and some no text.

    An expression's height is as the specification defines it. Any other node has
    that of the highest expression in it, which is what a lambda needs to know.
    """

    __slots__ = ("kind", "line", "text", "children", "height")

    def __init__(self, kind, line=None, text="", children=()):
        self.kind = kind
        self.line = line
        self.text = text
        self.children = children
        self.height = max([child.height for child in children], default=0)


def flatten(nodes):
    """Lists nodes and all below them, parents first."""
    rows = []
    pending = [(node, 0) for node in reversed(nodes)]
    while pending:
        node, depth = pending.pop()
        row = {"depth": depth, "kind": node.kind}
        if node.line is not None:
            row["line"] = node.line
        if node.text:
            row["text"] = node.text
        rows.append(row)
        pending += [(child, depth + 1) for child in reversed(node.children)]
    return rows
