package lang

import "strings"

// UnexpectedCharacter reports a character that starts no token.
func UnexpectedCharacter(r rune) Message {
	return say("E000", "unexpected character %#U", r).
		fix("remove it, or put it inside a text or a // comment")
}

// UnclosedText reports a text literal with no closing quote on its line.
func UnclosedText() Message {
	return say("E000", "this text has no closing quote on its line").
		fix(`close it with ", and write a line break inside it as \n`)
}

// UnknownEscape reports the first bad escape of a literal: a backslash, then r.
func UnknownEscape(r rune) Message {
	return say("E002", `unknown escape \%c`, r).
		fix(`the escapes are \n, \t, \" and \\`)
}

// A Wanted is what the grammar needs next. Where a repetition could go on or
// close, it is what would begin another item. After an optional part, it is
// what must follow that part.
type Wanted string

// What the grammar can need, other than one fixed [Token].
const (
	AName        Wanted = "a name"
	AType        Wanted = "a type"
	AText        Wanted = "a text"
	ADeclaration Wanted = "'fn', 'record' or 'import'"
)

// Token is the need for one operator, reserved word or contextual word.
func Token(spelling string) Wanted { return Wanted("'" + spelling + "'") }

// Expected reports a wrong token. found is the token as the source spells it,
// quotes and all, or "" at the end of the file.
func Expected(wanted Wanted, found string) Message {
	return say("E100", "expected %s but found %s", wanted, token(found)).
		fix("look for a missing or extra token on this line or the one before")
}

// ExpectedExpression reports a token that cannot begin an expression. found is
// as in [Expected].
func ExpectedExpression(found string) Message {
	return say("E101", "expected an expression but found %s", token(found)).
		fix("look for an unclosed bracket or a missing value before this point")
}

func token(spelling string) string {
	if spelling == "" {
		return "the end of the file"
	}
	return "'" + clip(spelling) + "'"
}

// NeedsCall reports a "check" or "try" whose operand, once parsed, is no call.
func NeedsCall(keyword string) Message {
	return say("E100", "'%s' must be followed by a call", keyword).
		fix("put '%s' directly before the call that can fail", keyword)
}

// LambdaNeedsResult reports a lambda whose parameters are not followed by "->".
func LambdaNeedsResult() Message {
	return say("E100", "an inline function needs a result type").
		fix("write it as fn(x: Int) -> Int { ... }")
}

// FieldAssigned reports an assignment to a field.
func FieldAssigned() Message {
	return say("E511", "a field cannot be assigned: records never change").
		fix("build a new record with the changed field, and assign that")
}

// NestedSecret reports a Secret type directly around another.
func NestedSecret() Message {
	return say("E562", "'Secret of Secret of' is not a type").
		fix("one 'Secret of' is enough")
}

// IntLiteralTooLarge reports an Int literal outside 64 bits or over 4300 digits.
func IntLiteralTooLarge() Message {
	return say("E407", "this number does not fit in an Int").fix(intRange)
}

const intRange = "an Int runs from -9223372036854775808 to 9223372036854775807"

// A Bound is one of the limits on the shape of a program.
type Bound string

// The bounds, which the specification in docs/sabline/spec defines.
const (
	OperatorRun      Bound = "operators in a row"
	NestedOperands   Bound = "nested expressions"
	NestedBlocks     Bound = "nested blocks"
	FieldChain       Bound = "field accesses in a row"
	NestedTypes      Bound = "nested types"
	NestedImports    Bound = "nested imports"
	ExpressionHeight Bound = "levels in one expression"
	TypeSize         Bound = "parts in one type"
)

// PastBound reports a program with more of something than limit allows.
func PastBound(bound Bound, limit int) Message {
	return say("E102", "more than %d %s", limit, bound).
		fix("break it into smaller pieces")
}

// EntryUnreadable reports an entry file that cannot be read, and the fault.
func EntryUnreadable(path, fault string) Message {
	return say("E001", "cannot read %s: %s", path, fault).
		fix("check the file's name and that you may read it")
}

// ImportUnreadable reports an import that is neither readable nor in the
// standard library. path is the candidate path, and fault the one met there.
func ImportUnreadable(path, fault string) Message {
	m := say("E512", "cannot import %s: %s", path, fault).
		fix("an import's path starts from the directory of the file that holds it")
	if !strings.HasSuffix(path, ".vel") {
		m = m.fix("write the whole file name; .vel is not added")
	}
	return m
}

// OutsideImportRoot reports an import whose candidate path is not a .vel file
// under the root, which is spelled as in the request.
func OutsideImportRoot(path, root string) Message {
	return say("E515", "cannot import %s: only .vel files under %s may be imported", path, root).
		fix("move the file under that directory; links are followed before this test")
}

// NotUTF8 reports a source file that is not UTF-8.
func NotUTF8(path string) Message {
	return say("E512", "%s is not UTF-8 text", path).
		fix("save it as UTF-8")
}

// SourceTooLarge reports a source file of more than limit bytes.
func SourceTooLarge(path string, limit int) Message {
	return say("E102", "%s is larger than the limit of %d MiB", path, limit>>20).
		fix("split it into files that import each other")
}

// NotSource stands for a lexing or parsing error in an imported file whose
// name does not end in .vel. It keeps the code and shows none of the file.
func NotSource(code, path string) Message {
	return say(code, "%s is not Sabline source", path).
		fix("import only .vel files")
}

// DeclaredTwice reports a second declaration of a name. keyword is "fn" or
// "record".
func DeclaredTwice(keyword, name, firstFile, secondFile string) Message {
	m := say("E513", "%s %s is declared in %s and again in %s", keyword, name, firstFile, secondFile).
		fix("rename one of them")
	if keyword == "fn" && firstFile != secondFile {
		m = m.fix(`or import the library under a name: import "lib.vel" as lib`)
	}
	return m
}
