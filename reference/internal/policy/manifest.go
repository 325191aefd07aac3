package policy

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"lockstep/internal/sabline/toolschema"
	"lockstep/lang"
	"lockstep/protocol"
	"lockstep/reference/internal/budget"
	"lockstep/reference/internal/jsondoc"
	"lockstep/reference/internal/lexical"
	"lockstep/reference/internal/value"
)

// A Manifest says which tools a run is offered, and on what terms.
type Manifest struct {
	SHA256 *string // nil if it has no file
	Tools  map[string]Tool
	Allow  *budget.Budget

	// Its ceiling, where nil is no limit.
	MaxCalls *int64
	MaxCost  *float64
	Unit     string
}

// A Tool is one tool of a manifest.
type Tool struct {
	Arguments *toolschema.Schema
	Secret    bool
	Cost      float64
	Untrusted bool // whatever its replies say
}

// reservedTools are the executor's own, which a tainted run keeps.
var reservedTools = []string{protocol.ReadTool, protocol.OpenTool}

// withExecutor adds the executor's tools to m, or if m is nil to a manifest that
// has no other tool and restricts nothing.
func withExecutor(m *Manifest) *Manifest {
	if m == nil {
		m = newManifest()
		m.Allow, _ = budget.Parse("tool", "/") // it parses, as the schema below compiles
	}
	onePath, _ := toolschema.Compile(`{"type": "object", "required": ["path"], "properties": {"path": {"type": "string"}}}`)
	for _, name := range reservedTools {
		m.Tools[name] = Tool{Arguments: onePath, Untrusted: true}
	}
	return m
}

func newManifest() *Manifest { return &Manifest{Tools: map[string]Tool{}, Unit: "units"} }

// Names returns the tools offered, sorted.
func (m *Manifest) Names() []string { return slices.Sorted(maps.Keys(m.Tools)) }

func readManifest(file protocol.File) (*Manifest, error) {
	m := newManifest()
	m.SHA256 = new(digest(file))
	top, err := open(file, []string{"sabline.tools/1", "velaris.tools/1"}, "tools", "allow", "ceiling")
	for _, read := range []func(section) error{m.readTools, m.readAllow, m.readCeiling} {
		if err == nil {
			err = read(top)
		}
	}
	if err != nil {
		return nil, errors.New(lang.BadManifest(file.Path, err.Error()))
	}
	return m, nil
}

func (m *Manifest) readTools(top section) (err error) {
	tools, ok := jsondoc.AsObject(top.Field("tools"))
	if !ok || tools.Len() == 0 {
		return top.wrongShape("tools", lang.ShapeTools)
	}
	for _, name := range tools.Sorted() {
		if m.Tools[name], err = readTool(section{tools, "tools."}, name); err != nil {
			return err
		}
	}
	return nil
}

func readTool(tools section, name string) (t Tool, err error) {
	switch {
	case !budget.IsWord(name):
		return t, errors.New(lang.ToolMisnamed(name))
	case slices.Contains(reservedTools, name):
		return t, errors.New(lang.ToolReserved(name))
	}
	s, err := tools.section(name, "description", "arguments", "result", "cost")
	if err != nil {
		return t, err
	}
	schema := `{"type": "object"}`
	if s.has("arguments") {
		schema = jsondoc.Write(s.Field("arguments"))
	}
	if t.Arguments, err = toolschema.Compile(schema); err != nil {
		return t, errors.New(lang.BadArgumentSchema(name, err.Error()))
	}
	result, _ := s.text("result")
	t.Secret = result == "secret"
	if s.has("result") && !t.Secret && result != "text" {
		return t, s.wrongShape("result", lang.ShapeResult)
	}
	var ok bool
	if t.Cost, ok = Cost(s.Field("cost")); s.has("cost") && !ok {
		return t, s.wrongShape("cost", lang.ShapeCost)
	}
	return t, nil
}

// Cost returns v, if it is a number of at least 0 that fits in a Float.
func Cost(v value.Value) (cost float64, ok bool) {
	cost, ok = jsondoc.Number(v)
	return cost, ok && cost >= 0
}

var toolItem = lexical.Pattern(`^tool([:@][^,]*)?$`)

func (m *Manifest) readAllow(top section) (err error) {
	text := "tool" // which restricts nothing
	if top.has("allow") {
		items, ok := toolItems(top.Field("allow"))
		if !ok {
			return top.wrongShape("allow", lang.ShapeToolItems)
		}
		if len(items) > 0 {
			text = strings.Join(items, ",")
		}
	}
	m.Allow, err = budget.Parse(text, "/")
	return err
}

// toolItems returns the strings of v, if it is a list of one tool grant each.
func toolItems(v value.Value) (items []string, ok bool) {
	list, ok := v.(*value.List)
	if !ok {
		return nil, false
	}
	for _, item := range list.Items {
		text, _ := item.(value.Text)
		if !toolItem().MatchString(lexical.Trim(text.String())) {
			return nil, false
		}
		items = append(items, text.String())
	}
	return items, true
}

func (m *Manifest) readCeiling(top section) error {
	if !top.has("ceiling") {
		return nil
	}
	s, err := top.section("ceiling", "calls", "cost", "unit")
	if err != nil {
		return err
	}
	if calls, ok := jsondoc.Integer(s.Field("calls")); ok && calls >= 0 {
		m.MaxCalls = &calls
	} else if s.has("calls") {
		return s.wrongShape("calls", lang.ShapeCount)
	}
	if cost, ok := Cost(s.Field("cost")); ok {
		m.MaxCost = &cost
	} else if s.has("cost") {
		return s.wrongShape("cost", lang.ShapeCost)
	}
	if unit, ok := s.text("unit"); ok {
		m.Unit = unit
	} else if s.has("unit") {
		return s.wrongShape("unit", lang.ShapeText)
	}
	return nil
}
