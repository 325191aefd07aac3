package policy

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"lockstep/fastrt/internal/budget"
	"lockstep/fastrt/internal/jsondoc"
	"lockstep/fastrt/internal/scalar"
	"lockstep/internal/sabline/toolschema"
	"lockstep/lang"
	"lockstep/protocol"
)

var manifestFormat = format{[]string{"sabline.tools/1", "velaris.tools/1"}, []string{"tools", "allow", "ceiling"}}

// A Manifest says which tools are offered, and on what terms.
type Manifest struct {
	SHA256 *string  // nil if there is no file, only the executor
	Names  []string // sorted
	Offers map[string]Offer
	Allow  *budget.Budget

	// The ceiling. A nil limit is none.
	Calls *int64
	Cost  *float64
	Unit  string
}

// An Offer is one tool of a manifest.
type Offer struct {
	Secret    bool
	Untrusted bool // whatever its replies say
	Cost      float64
	schema    *toolschema.Schema
}

const defaultUnit = "units"

func (p *Policy) readManifest(file *protocol.File) (*Manifest, error) {
	m := &Manifest{SHA256: new(digest(file)), Offers: map[string]Offer{}, Unit: defaultUnit}
	doc, err := manifestFormat.read(file)
	if err == nil {
		err = m.readTools(doc.Field("tools"))
	}
	if err == nil {
		m.Allow, err = p.toolGrants(doc.Field("allow"))
	}
	if ceiling := doc.Field("ceiling"); err == nil && ceiling.Kind() != jsondoc.Missing {
		err = m.readCeiling(ceiling)
	}
	if err != nil {
		return nil, errors.New(lang.BadManifest(file.Path, err.Error()))
	}
	return m, nil
}

func (m *Manifest) readTools(tools jsondoc.Value) (err error) {
	if tools.Kind() != jsondoc.Object || tools.Len() == 0 {
		return wrongShape("tools", lang.ShapeTools)
	}
	m.Names = sortedKeys(tools)
	for _, name := range m.Names {
		if m.Offers[name], err = readOffer(name, tools.Field(name)); err != nil {
			return err
		}
	}
	return nil
}

func readOffer(name string, tool jsondoc.Value) (o Offer, err error) {
	key := "tools." + name
	switch {
	case !budget.IsWord(name):
		return o, errors.New(lang.ToolMisnamed(name))
	case slices.Contains(reservedTools[:], name):
		return o, errors.New(lang.ToolReserved(name))
	case tool.Kind() != jsondoc.Object:
		return o, wrongShape(key, lang.ShapeObject)
	}
	if err := onlyKeys(tool, key+".", "description", "arguments", "result", "cost"); err != nil {
		return o, err
	}
	schema := `{"type": "object"}`
	if arguments := tool.Field("arguments"); arguments.Kind() != jsondoc.Missing {
		schema = arguments.JSON()
	}
	if o.schema, err = toolschema.Compile(schema); err != nil {
		return o, errors.New(lang.BadArgumentSchema(name, err.Error()))
	}
	if result := tool.Field("result"); result.Kind() != jsondoc.Missing {
		if o.Secret = result.Text() == "secret"; !o.Secret && result.Text() != "text" {
			return o, wrongShape(key+".result", lang.ShapeResult)
		}
	}
	if cost := tool.Field("cost"); cost.Kind() != jsondoc.Missing {
		var ok bool
		if o.Cost, ok = Cost(cost); !ok {
			return o, wrongShape(key+".cost", lang.ShapeCost)
		}
	}
	return o, nil
}

// executorArguments is the schema of both of the executor's tools.
const executorArguments = `{"type": "object", "required": ["path"], "properties": {"path": {"type": "string"}}}`

// offerExecutor adds the executor's tools to the manifest, or to one that sets
// no terms if there is none.
func (p *Policy) offerExecutor() error {
	schema, err := toolschema.Compile(executorArguments)
	if err != nil {
		return err
	}
	if p.Manifest == nil {
		anyTool, err := p.Parse("tool")
		if err != nil {
			return err
		}
		p.Manifest = &Manifest{Offers: map[string]Offer{}, Allow: anyTool, Unit: defaultUnit}
	}
	m := p.Manifest
	for _, name := range reservedTools {
		m.Offers[name] = Offer{Untrusted: true, schema: schema}
	}
	m.Names = slices.Sorted(maps.Keys(m.Offers))
	return nil
}

// Cost returns v, which was read strictly, if it is a cost.
func Cost(v jsondoc.Value) (cost float64, ok bool) {
	cost, ok = v.Float()
	return cost, ok && cost >= 0
}

// toolGrants returns the budget that a manifest's "allow" spells.
func (p *Policy) toolGrants(allow jsondoc.Value) (*budget.Budget, error) {
	if allow.Kind() == jsondoc.Missing || allow.Kind() == jsondoc.Array && allow.Len() == 0 {
		return p.Parse("tool")
	}
	if allow.Kind() != jsondoc.Array {
		return nil, wrongShape("allow", lang.ShapeToolItems)
	}
	var items []string
	for item := range allow.Items() {
		text := scalar.Trim(item.Text()) // the JSON of anything but a string fails the test too
		if strings.Contains(text, ",") || text != "tool" && !strings.HasPrefix(text, "tool:") && !strings.HasPrefix(text, "tool@") {
			return nil, wrongShape("allow", lang.ShapeToolItems)
		}
		items = append(items, text)
	}
	return p.Parse(strings.Join(items, ","))
}

func (m *Manifest) readCeiling(ceiling jsondoc.Value) error {
	if ceiling.Kind() != jsondoc.Object {
		return wrongShape("ceiling", lang.ShapeObject)
	}
	if err := onlyKeys(ceiling, "ceiling.", "calls", "cost", "unit"); err != nil {
		return err
	}
	if v := ceiling.Field("calls"); v.Kind() != jsondoc.Missing {
		calls, ok := v.Int()
		m.Calls = &calls
		if !ok || calls < 0 {
			return wrongShape("ceiling.calls", lang.ShapeCount)
		}
	}
	if v := ceiling.Field("cost"); v.Kind() != jsondoc.Missing {
		cost, ok := Cost(v)
		m.Cost = &cost
		if !ok {
			return wrongShape("ceiling.cost", lang.ShapeCost)
		}
	}
	if v := ceiling.Field("unit"); v.Kind() != jsondoc.Missing {
		m.Unit = v.Text()
		if v.Kind() != jsondoc.String {
			return wrongShape("ceiling.unit", lang.ShapeText)
		}
	}
	return nil
}

// maxArguments is the length in bytes of the longest arguments of a call.
const maxArguments = 1 << 20

// Arguments reads the arguments of a call and holds them to the tool's schema.
// It also returns them as they are to be sent.
func (o Offer) Arguments(text string) (object jsondoc.Value, rewritten string, err error) {
	if len(text) > maxArguments {
		return object, "", errors.New(lang.PolicyTooLarge(maxArguments))
	}
	if scalar.Trim(text) == "" {
		text = "{}"
	}
	if object, err = parseObject(text, jsondoc.Strict); err != nil {
		return object, "", err
	}
	rewritten = object.JSON()
	return object, rewritten, o.schema.Check(rewritten)
}
