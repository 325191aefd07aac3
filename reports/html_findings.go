package reports

import (
	"cmp"
	"html/template"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"lockstep/gate"
	"lockstep/internal/workbench/triage"
)

// Findings go into the page as data, escaped and with their diffs worked out.
// page.js draws only those that the reader opens.

type groupData struct {
	ID    string     `json:"id"`
	Title string     `json:"title"`
	Hits  int        `json:"hits"`
	Cases []caseData `json:"cases"`
}

type caseData struct {
	Name       string        `json:"name"`
	Location   string        `json:"location"`
	Program    string        `json:"program"`
	ErrorLines []int         `json:"errorLines"`
	Input      string        `json:"input"`
	Reproduce  string        `json:"reproduce"`
	Findings   []findingData `json:"findings"`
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
	Stage string    `json:"stage"`
	Sides [2]string `json:"sides"`
	Rows  []row     `json:"rows"`
}

// Data returns the findings as JSON that cannot end the element it is in.
func (p page) Data() (template.JS, error) {
	var groups []groupData
	for _, g := range triage.Groups(p.Findings) {
		data := groupData{ID: g.ID, Title: text(g.Title), Hits: g.Cases()}
		for _, failure := range g.Failures {
			data.Cases = append(data.Cases, p.caseData(failure))
		}
		groups = append(groups, data)
	}
	data, err := json.Marshal(groups, jsontext.EscapeForHTML(true))
	return template.JS(data), err
}

func (p page) caseData(failure triage.Failure) caseData {
	f := failure[0]
	data := caseData{
		Name: text(f.Case), Location: text(f.Location), Program: text(f.Program), ErrorLines: failure.ErrorLines(),
		Input: text(inputOf(f)), Reproduce: text(f.Reproduce),
	}
	for _, f := range failure {
		data.Findings = append(data.Findings, p.findingData(f))
	}
	return data
}

func (p page) findingData(f gate.Finding) findingData {
	data := findingData{ID: text(f.ID), Stage: text(f.Stage), Summary: text(f.Summary), At: text(joined(", ", f.Trial, f.At)), Left: text(f.Left), Right: text(f.Right)}
	addDiff := func(o gate.Output, sides [2]string) {
		if cmp.Or(o.Left, o.Right) == "" {
			return
		}
		if f.Kind == gate.Breakdown && len(data.Diffs) <= len(otherGroups(f)) { // one side has every stage of the trial, and the other a remark
			o.Stage = "all stages"
			o.Left, o.Right = strings.TrimSuffix(o.Left, "\n")+"\n", strings.TrimSuffix(o.Right, "\n")+"\n"
		}
		stage := strings.TrimPrefix(stageTitle(o.Stage), "the ")
		data.Diffs = append(data.Diffs, diffData{text(stage), [2]string{text(sides[0]), text(sides[1])}, sideBySide(o)})
	}
	// Nothing is told twice: the values are either facts or in a diff.
	values := valueFacts(f)
	if len(f.Outputs) > 0 {
		if f.Kind != gate.Breached && f.Kind != gate.Inconclusive {
			addDiff(f.Outputs[0], p.heads(f, triage.SideLabels(f)))
			for _, d := range otherGroups(f) {
				addDiff(d.Output, d.Sides)
			}
		}
		if f.Kind == gate.Difference && f.Outputs[0].Left != f.Outputs[0].Right {
			values = nil
		}
		for _, o := range f.Outputs[1:] {
			addDiff(o, p.heads(f, f.Between))
		}
	}
	for _, fact := range slices.Concat(nonEmpty(fact{"wanted", f.Want}, oddOneOut(f)), values, standingFacts(f), nonEmpty(fact{"saved", f.Saved})) {
		data.Facts = append(data.Facts, [2]string{text(fact.Label), text(fact.Text)})
	}
	return data
}

// heads returns what goes above the columns of a diff: names, if f's sides have them.
func (p page) heads(f gate.Finding, names [2]string) [2]string {
	switch {
	case f.Between != [2]string{}:
		return names
	case p.Release != nil || len(p.Sides) < 2: // a release's steps each have their own sides
		return [2]string{"Left", "Right"}
	}
	return [2]string{"Left: " + p.Sides[0].Name, "Right: " + p.Sides[1].Name}
}
