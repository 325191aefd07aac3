package reports

import (
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"lockstep/gate"
)

// The scripts of cmd/gate hold the reports of real runs to the schema.

func decoded(t *testing.T, text string) any {
	t.Helper()
	value, err := jsonschema.UnmarshalJSON(strings.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	return value
}

func compiledSchema(t *testing.T) *jsonschema.Schema {
	compiler := jsonschema.NewCompiler()
	if err := compiler.AddResource("schema.json", decoded(t, JSONSchema)); err != nil {
		t.Fatal(err)
	}
	return compiler.MustCompile("schema.json")
}

func TestTheSchemaHasEveryField(t *testing.T) {
	for _, r := range []*gate.Result{filled("x", 2), filled("", 1), {Verdict: gate.Broken}} {
		if err := compiledSchema(t).Validate(decoded(t, written(t, JSON, r))); err != nil {
			t.Errorf("report.schema.json does not describe gate.Result: %v", err)
		}
	}
}

func TestTheSchemaAllowsNoOtherField(t *testing.T) {
	schema, report := compiledSchema(t), decoded(t, written(t, JSON, filled("x", 1)))
	var add func(path string, value any)
	add = func(path string, value any) {
		switch value := value.(type) {
		case []any:
			add(path+"[0]", value[0])
		case map[string]any:
			for name, field := range value {
				add(path+"."+name, field)
			}
			if value["novelty"] = true; schema.Validate(report) == nil {
				t.Errorf("%s may have any field", path)
			}
			delete(value, "novelty")
		}
	}
	add("report", report)
}
