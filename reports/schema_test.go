package reports

import (
	"strings"
	"testing"

	"lockstep/gate"
	"lockstep/internal/testing/schematest"
)

// The tests of the commands hold the reports of real runs to the schema.

func TestTheSchemaHasEveryField(t *testing.T) {
	for _, r := range []*gate.Result{filled("x", 2), filled("", 1), {Verdict: gate.Broken}} {
		if err := schematest.Validate(JSONSchema, written(t, JSON, r)); err != nil {
			t.Errorf("report.schema.json does not describe gate.Result: %v", err)
		}
	}
}

func TestTheSchemaAllowsNoOtherField(t *testing.T) {
	report := written(t, JSON, filled("x", 1))
	for i, c := range report {
		if c != '{' {
			continue
		}
		err := schematest.Validate(JSONSchema, report[:i]+`{"novelty": 1,`+report[i+1:])
		if err == nil || !strings.Contains(err.Error(), "/novelty") {
			t.Errorf("got %v for a new field in %.80s", err, report[i:])
		}
	}
}
