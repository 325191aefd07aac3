package gen

import (
	"fmt"
	"regexp"
	"strings"
)

// A shape is what a kind of node may hold.
type shape struct {
	text *regexp.Regexp
	// children lists kinds in order. "expr", "statement" and "declaration" stand
	// for any such kind. A suffix ?, * or + repeats one, as in a regular expression.
	children string
}

const (
	namePattern   = `[A-Za-z_]\w*`
	functionShape = "param* type? uses* any* fallible? requires* ensures* block"
)

var (
	noText  = whole(``)
	anyText = regexp.MustCompile(``)
	aName   = whole(namePattern)
)

func whole(pattern string) *regexp.Regexp { return regexp.MustCompile(`^(?:` + pattern + `)$`) }

var shapes = map[string]shape{
	"file":      {noText, "declaration*"},
	"import":    {anyText, "alias?"},
	"alias":     {aName, ""},
	"record":    {aName, "field*"},
	"field":     {aName, "type"},
	"param":     {aName, "type"},
	"type":      {whole(`[\w (),>-]+`), ""},
	"fn":        {aName, functionShape},
	"uses":      {aName, ""},
	"any":       {aName, ""},
	"fallible":  {noText, ""},
	"requires":  {anyText, "expr"},
	"ensures":   {anyText, "expr"},
	"invariant": {anyText, "expr"},
	"block":     {noText, "statement*"},
	"let":       {aName, "type? expr"},
	"assign":    {aName, "expr"},
	"return":    {noText, "expr?"},
	"fail":      {noText, "expr"},
	"if":        {noText, "expr block block?"},
	"while":     {noText, "expr invariant* block"},
	"range":     {aName, "expr expr invariant* block"},
	"each":      {aName, "counter expr invariant* block"},
	"counter":   {whole(`for#\d+`), ""},
	"check":     {noText, "call ok failed"},
	"ok":        {whole(namePattern + `|`), "block"},
	"failed":    {aName, "block"},
	"int":       {whole(`\d+|` + minInt), ""},
	"float":     {whole(`\d+(\.\d+)?(e[-+]\d+)?|inf`), ""},
	"bool":      {whole(`true|false`), ""},
	"text":      {anyText, ""},
	"name":      {aName, ""},
	"unary":     {whole(`-|not`), "expr"},
	"binary":    {whole(`or|and|[=!]=|[<>]=?|[-+*/%]`), "expr expr"},
	"try":       {noText, "call"},
	"call":      {whole(namePattern + `(\.` + namePattern + `)?`), "expr*"},
	"select":    {aName, "expr"},
	"list":      {noText, "expr*"},
	"map":       {noText, "expr*"},
	"new":       {aName, "init+"},
	"init":      {aName, "expr"},
	"lambda":    {whole(`fn#\d+`), "param* type requires* ensures* block"},
}

// checkShape tests n's text and the kinds of its children. The kind of n itself
// has passed the test of its parent.
func (n *Node) checkShape() error {
	want := shapes[n.Kind]
	if !want.text.MatchString(n.Text) {
		return fmt.Errorf("a %s node of the tree cannot have the text %q", n.Kind, n.Text)
	}
	rest := n.Children
	for item := range strings.FieldsSeq(want.children) {
		kind := strings.TrimRight(item, "?*+")
		repeat := item[len(kind):]
		found := 0
		for len(rest) > 0 && rest[0].is(kind) && (found == 0 || repeat == "*" || repeat == "+") {
			rest = rest[1:]
			found++
		}
		if found == 0 && (repeat == "" || repeat == "+") {
			return fmt.Errorf("a %s node of the tree lacks its %s", n.Kind, kind)
		}
	}
	if len(rest) > 0 {
		return fmt.Errorf("a %s node of the tree has a stray child of kind %q", n.Kind, rest[0].Kind)
	}
	if n.Kind == "map" && len(n.Children)%2 != 0 {
		return fmt.Errorf("a map node of the tree has a key with no value")
	}
	return nil
}

func (n *Node) is(kind string) bool {
	switch kind {
	case "expr":
		return n.IsExpr()
	case "statement":
		return n.isStatement()
	case "declaration":
		return n.Kind == "import" || n.Kind == "record" || n.Kind == "fn"
	}
	return n.Kind == kind
}
