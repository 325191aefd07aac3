package reports

import (
	"cmp"
	"html/template"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"lockstep/gate"
)

// Findings go into the page as data, escaped and with their diffs worked out.
// page.js draws only those that the reader opens.

type pageData struct {
	Sides  []string    `json:"sides"`
	Causes []causeData `json:"causes"`
}

type causeData struct {
	Stage   string     `json:"stage"`
	Summary string     `json:"summary"`
	Place   string     `json:"place"`
	Hits    int        `json:"hits"`
	Cases   []caseData `json:"cases"`
}

type caseData struct {
	Name      string        `json:"name"`
	Program   string        `json:"program"`
	Reproduce string        `json:"reproduce"`
	Findings  []findingData `json:"findings"`
}

type findingData struct {
	ID      string      `json:"id"`
	Stage   string      `json:"stage"`
	Summary string      `json:"summary"`
	At      string      `json:"at"`
	Left    string      `json:"left"`
	Right   string      `json:"right"`
	Facts   [][2]string `json:"facts"`
	Diffs   []diffData  `json:"diffs"`
}

type diffData struct {
	Stage string `json:"stage"`
	Rows  []row  `json:"rows"`
}

// Data returns the findings as JSON that cannot end the element it is in.
func (p page) Data() (template.JS, error) {
	var all pageData
	if p.Release == nil { // whose steps each have their own
		for _, side := range p.Sides {
			all.Sides = append(all.Sides, text(side.Name))
		}
	}
	for _, c := range causesOf(p.Findings) {
		example := c.example()
		data := causeData{Stage: text(example.Stage), Summary: text(example.Summary), Place: text(placeOf(example)), Hits: example.Hits}
		for _, findings := range c {
			f := findings[0]
			item := caseData{Name: text(f.Case), Program: text(f.Program), Reproduce: text(f.Reproduce)}
			for _, f := range findings {
				item.Findings = append(item.Findings, findingDataOf(f))
			}
			data.Cases = append(data.Cases, item)
		}
		all.Causes = append(all.Causes, data)
	}
	data, err := json.Marshal(all, jsontext.EscapeForHTML(true))
	return template.JS(data), err
}

func findingDataOf(f gate.Finding) findingData {
	data := findingData{ID: text(f.ID), Stage: text(f.Stage), Summary: text(f.Summary), At: text(joined(", ", f.Trial, f.At)), Left: text(f.Left), Right: text(f.Right)}
	// Nothing is told twice: the values are either facts or in a diff.
	outputs := slices.Clone(f.Outputs)
	told := []string{"case", "stage", "at"}
	switch {
	case len(outputs) == 0:
	case f.Kind == gate.Difference && outputs[0].Left != outputs[0].Right:
		told = append(told, "left", "right")
	case f.Kind == gate.Breached, f.Kind == gate.Inconclusive:
		outputs = outputs[1:]
	case f.Kind == gate.Breakdown: // one side has every stage of the trial, and the other a remark
		o := &outputs[0]
		o.Stage, o.Left, o.Right = "all stages", strings.TrimSuffix(o.Left, "\n")+"\n", strings.TrimSuffix(o.Right, "\n")+"\n"
	}
	for _, fact := range slices.Concat(findingFacts(f), nonEmpty(fact{"saved", f.Saved})) {
		if !slices.Contains(told, fact.Label) {
			data.Facts = append(data.Facts, [2]string{capital(fact.Label), text(fact.Text)})
		}
	}
	for _, o := range outputs {
		if cmp.Or(o.Left, o.Right) != "" {
			data.Diffs = append(data.Diffs, diffData{text(strings.TrimPrefix(stageTitle(o.Stage), "the ")), sideBySide(o)})
		}
	}
	return data
}
