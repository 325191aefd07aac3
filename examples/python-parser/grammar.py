"""From tokens to a tree, a method for each rule (spec/syntax.md, "Grammar" and "Limits")."""

from messages import Constant, Message, Problem
from tokens import MAX_INT, int_value, spell, text_value
from tree import Node

LIMITS = {
    "OperatorRun": 1000,
    "NestedOperands": 1000,
    "FieldChain": 1000,
    "NestedTypes": 1000,
    "NestedBlocks": 4000,
    "ExpressionHeight": 10000,
}


def check_limit(bound, count, line):
    if count > LIMITS[bound]:
        raise Problem(line, "PastBound", Constant(bound), LIMITS[bound])


def expression_node(kind, line, text="", children=()):
    node = Node(kind, line, text, children)
    node.height += 1
    check_limit("ExpressionHeight", node.height, line)
    return node


def need_call(keyword, node):
    if node.kind != "call":
        raise Problem(keyword.line, "NeedsCall", keyword.spelling)
    return node


class Parser:
    def __init__(self, tokens):
        self.tokens = tokens
        self.position = 0
        self.token = tokens[0]  # the next one, not yet taken
        self.open = {"NestedOperands": 0, "NestedTypes": 0, "NestedBlocks": 0}
        self.generated_names = 0

    # Taking tokens

    def peek(self, distance):
        return self.tokens[min(self.position + distance, len(self.tokens) - 1)]

    def at(self, *kinds):
        """Reports whether the next tokens are of these kinds."""
        ahead = self.tokens[self.position : self.position + len(kinds)]
        return tuple([token.kind for token in ahead]) == kinds

    def take(self):
        """Takes the next token, which the caller has seen not to be END."""
        token = self.token
        self.position += 1
        self.token = self.tokens[self.position]
        return token

    def accept(self, spelling):
        """Takes an operator or a word if it is next."""
        return self.take() if self.token.spelling == spelling else None

    def expect(self, spelling):
        if self.token.spelling != spelling:
            raise self.wrong_token(Message("Token", spelling))
        return self.take()

    def name(self, wanted="AName"):
        if self.token.kind != "NAME":
            raise self.wrong_token(Constant(wanted))
        return self.take().spelling

    def wrong_token(self, wanted):
        return Problem(self.token.line, "Expected", wanted, self.token.spelling)

    def bracketed(self, opening, item, closing):
        """Parses items between brackets, each with an optional comma."""
        self.expect(opening)
        items = []
        while not self.accept(closing):
            items.append(item())
            self.accept(",")
        return items

    # Counting. A problem ends the parse, so no count is undone after one.

    def enter(self, bound):
        self.open[bound] += 1
        check_limit(bound, self.open[bound], self.token.line)

    def leave(self, bound):
        self.open[bound] -= 1

    def generate_name(self, prefix):
        self.generated_names += 1
        return f"{prefix}#{self.generated_names}"

    # Declarations

    def file(self):
        rules = {"import": self.import_, "record": self.record, "fn": self.function}
        declarations = []
        while self.token.kind != "END":
            if self.token.kind not in rules:
                raise self.wrong_token(Constant("ADeclaration"))
            declarations.append(rules[self.token.kind]())
        return declarations

    def import_(self):
        line = self.take().line
        if self.token.kind != "TEXT":
            raise self.wrong_token(Constant("AText"))
        path = text_value(self.take())
        alias = [Node("alias", text=self.name())] if self.accept("as") else []
        return Node("import", line, path, alias)

    def record(self):
        line = self.take().line
        name = self.name()
        self.expect("{")
        fields = []
        while not self.accept("}"):
            fields.append(self.typed_name("field"))
        return Node("record", line, name, fields)

    def function(self):
        line = self.take().line
        name = self.name()
        children = self.params()
        if self.accept("->"):
            children.append(self.type_node())
        children += self.modifiers()
        children += self.contracts()
        children.append(self.block())
        return Node("fn", line, name, children)

    def params(self):
        return self.bracketed("(", lambda: self.typed_name("param"), ")")

    def typed_name(self, kind):
        name = self.name()
        self.expect(":")
        return Node(kind, text=name, children=[self.type_node()])

    def modifiers(self):
        effects, variables, fallible = [], [], []
        while True:
            if self.accept("uses"):
                effects += self.names("uses")
            elif self.accept("for"):
                self.expect("any")
                variables += self.names("any")
            elif self.accept("or"):
                self.expect("fail")
                fallible = [Node("fallible")]
            else:
                return effects + variables + fallible

    def names(self, kind):
        nodes = [Node(kind, text=self.name())]
        while self.accept(","):
            nodes.append(Node(kind, text=self.name()))
        return nodes

    def contracts(self):
        clauses = self.clauses("requires", "ensures")
        return sorted(clauses, key=lambda clause: clause.kind == "ensures")

    def clauses(self, *keywords):
        nodes = []
        while self.token.kind in keywords:
            keyword = self.take()
            start = self.position
            condition = self.expr()
            text = spell(self.tokens[start : self.position])
            nodes.append(Node(keyword.kind, keyword.line, text, [condition]))
        return nodes

    # Types, each parsed to its spelling

    def type_node(self):
        return Node("type", text=self.type())

    def type(self):
        self.enter("NestedTypes")
        spelling = self.function_type() if self.accept("fn") else self.named_type()
        self.leave("NestedTypes")
        return spelling

    def function_type(self):
        params = ", ".join(self.bracketed("(", self.type, ")"))
        result = self.type() if self.accept("->") else "Unit"
        return f"fn({params})" if result == "Unit" else f"fn({params}) -> {result}"

    def named_type(self):
        line = self.token.line
        name = self.name(wanted="AType")
        if name == "List":
            self.expect("of")
            return f"List of {self.type()}"
        if name == "Map":
            self.expect("of")
            key = self.name()
            self.expect("to")
            return f"Map of {key} to {self.type()}"

        compound = self.token.spelling == "of" and self.peek(1).kind == "NAME" and self.peek(2).kind != ":"
        if name == "Money" and compound:
            self.take()
            return f"Money of {self.name()}"
        if name == "Secret" and compound:
            self.take()
            inner = self.type()
            if inner.startswith("Secret of "):
                raise Problem(line, "NestedSecret")
            return f"Secret of {inner}"
        return name

    # Statements

    def block(self):
        self.expect("{")
        self.enter("NestedBlocks")
        statements = []
        while not self.accept("}"):
            statements.append(self.statement())
        self.leave("NestedBlocks")
        return Node("block", children=statements)

    def statement(self):
        line = self.token.line
        match self.token.kind:
            case "let":
                return self.let()
            case "return":
                self.take()
                return Node("return", line, children=[] if self.at("}") else [self.expr()])
            case "fail":
                self.take()
                return Node("fail", line, children=[self.expr()])
            case "if":
                return self.if_()
            case "while":
                self.take()
                return Node("while", line, children=[self.expr(), *self.loop_body()])
            case "for":
                return self.for_()
            case "check":
                return self.check()
            case "NAME" if self.at("NAME", "="):
                name = self.name()
                self.take()
                return Node("assign", line, name, [self.expr()])
            case "NAME" if self.at_field_assignment():
                raise Problem(line, "FieldAssigned")
        return self.expr()

    def at_field_assignment(self):
        distance = 1
        while self.peek(distance).kind == "." and self.peek(distance + 1).kind == "NAME":
            distance += 2
        return distance > 1 and self.peek(distance).kind == "="

    def let(self):
        line = self.take().line
        name = self.name()
        children = [self.type_node()] if self.accept(":") else []
        self.expect("=")
        children.append(self.expr())
        return Node("let", line, name, children)

    def if_(self):
        line = self.take().line
        children = [self.expr(), self.block()]
        if self.accept("else"):
            children.append(self.else_if() if self.at("if") else self.block())
        return Node("if", line, children=children)

    def else_if(self):
        self.enter("NestedBlocks")
        block = Node("block", children=[self.if_()])
        self.leave("NestedBlocks")
        return block

    def for_(self):
        line = self.take().line
        variable = self.name()
        self.expect("in")
        first = self.expr()
        if self.accept("to"):
            return Node("range", line, variable, [first, self.expr(), *self.loop_body()])
        counter = Node("counter", text=self.generate_name("for"))
        return Node("each", line, variable, [counter, first, *self.loop_body()])

    def loop_body(self):
        return [*self.clauses("invariant"), self.block()]

    def check(self):
        keyword = self.take()
        call = need_call(keyword, self.expr())
        self.expect("{")
        self.expect("ok")
        result = self.name() if self.at("NAME") else ""
        ok = Node("ok", text=result, children=[self.block()])
        self.expect("fail")
        reason = self.name()
        failed = Node("failed", text=reason, children=[self.block()])
        self.expect("}")
        return Node("check", keyword.line, children=[call, ok, failed])

    # Expressions

    def expr(self):
        return self.operations(self.conjunction, ("or",))

    def conjunction(self):
        return self.operations(self.negation, ("and",))

    def negation(self):
        if self.token.kind != "not":
            return self.comparison()
        self.enter("NestedOperands")
        line = self.take().line
        node = expression_node("unary", line, "not", [self.negation()])
        self.leave("NestedOperands")
        return node

    def comparison(self):
        return self.operations(self.sum, ("==", "!=", "<", "<=", ">", ">="))

    def sum(self):
        return self.operations(self.product, ("+", "-"))

    def product(self):
        return self.operations(self.operand, ("*", "/", "%"))

    def operations(self, side, operators):
        """Parses sides with operators between them, and groups them to the left."""
        node = side()
        count = 0
        while self.token.kind in operators:
            operator = self.take()
            count += 1
            check_limit("OperatorRun", count, operator.line)
            node = expression_node("binary", operator.line, operator.spelling, [node, side()])
        return node

    def operand(self):
        self.enter("NestedOperands")
        node = self.primary()
        self.leave("NestedOperands")
        count = 0
        while self.token.kind == ".":
            line = self.take().line
            count += 1
            check_limit("FieldChain", count, line)
            node = expression_node("select", line, self.name(), [node])
        return node

    def primary(self):
        line = self.token.line
        match self.token.kind:
            case "NAME":
                return self.named_primary()
            case "INT":
                return expression_node("int", line, str(int_value(self.take())))
            case "FLOAT":
                # Python's repr is a Float's written form.
                return expression_node("float", line, repr(float(self.take().spelling)))
            case "TEXT":
                return expression_node("text", line, text_value(self.take()))
            case "true" | "false":
                return expression_node("bool", line, self.take().spelling)
            case "-":
                return self.minus()
            case "try":
                keyword = self.take()
                return expression_node("try", line, children=[need_call(keyword, self.operand())])
            case "(":
                self.take()
                inner = self.expr()
                self.expect(")")
                return inner
            case "[":
                return expression_node("list", line, children=self.bracketed("[", self.expr, "]"))
            case "{":
                entries = self.bracketed("{", self.map_entry, "}")
                return expression_node("map", line, children=[node for entry in entries for node in entry])
            case "fn":
                return self.lambda_()
        raise Problem(line, "ExpectedExpression", self.token.spelling)

    def minus(self):
        line = self.take().line
        least_int = self.token.spelling.lstrip("0") == str(MAX_INT + 1) and self.peek(1).kind != "."
        if not least_int:
            return expression_node("unary", line, "-", [self.operand()])
        self.enter("NestedOperands")
        value = -int_value(self.take(), largest=MAX_INT + 1)
        self.leave("NestedOperands")
        return expression_node("int", line, str(value))

    def map_entry(self):
        key = self.expr()
        self.expect(":")
        return key, self.expr()

    def lambda_(self):
        line = self.take().line
        children = self.params()
        if not self.accept("->"):
            raise Problem(line, "LambdaNeedsResult")
        children.append(self.type_node())
        children += self.contracts()
        children.append(self.block())
        return expression_node("lambda", line, self.generate_name("fn"), children)

    def named_primary(self):
        line = self.token.line
        name = self.name()
        if self.at(".", "NAME", "("):
            self.take()
            name += "." + self.name()
        elif self.at("(", "NAME", ":"):
            return expression_node("new", line, name, self.bracketed("(", self.field_value, ")"))
        elif not self.at("("):
            return expression_node("name", line, name)
        return expression_node("call", line, name, self.bracketed("(", self.expr, ")"))

    def field_value(self):
        name = self.name()
        self.expect(":")
        return Node("init", text=name, children=[self.expr()])
