package reports

import (
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"io"
	"slices"
	"strconv"
	"strings"

	"lockstep/gate"
	"lockstep/internal/sys/printable"
)

var (
	//go:embed page/page.html
	pageTemplate string
	//go:embed page/page.css
	pageStyle string
	//go:embed page/page.js
	pageScript string
)

// HTML writes one page that needs no other file. Its policy lets the browser run
// its own script and style, and nothing else.
func HTML(w io.Writer, r *gate.Result) error {
	t, err := template.New("page").Funcs(template.FuncMap{
		"text": text, "number": number, "percent": percent, "capital": capital, "count": count,
		"title": title, "verdictReason": verdictReason, "sideFacts": sideFacts, "difference": difference,
		"notesOf": notesOf, "notesTitle": notesTitle, "releaseFacts": releaseFacts, "stepOutcome": stepOutcome,
		"missedFirst": missedFirst, "injectionCounts": injectionCounts, "injectionOutcome": injectionOutcome,
		"caveats": caveats, "skipLists": skipLists, "agreementTable": agreementTable, "survivorsByFile": survivorsByFile, "score": score, "samples": samples,
		"lines": func(s string) []string { return slices.Collect(strings.Lines(s)) }, "shown": shown, "changeOf": changeOf,
	}).Parse(pageTemplate)
	if err != nil {
		return err
	}
	return t.Execute(w, page{withSteps(r)})
}

// A page is a result with what page.html needs to draw it.
type page struct{ *gate.Result }

func (page) Style() template.CSS { return template.CSS(pageStyle) }
func (page) Script() template.JS { return template.JS(pageScript) }

func (page) Policy() string {
	hash := func(source string) string {
		sum := sha256.Sum256([]byte(source))
		return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
	}
	return "default-src 'none'; base-uri 'none'; style-src " + hash(pageStyle) + "; script-src " + hash(pageScript)
}

// Plain is the report for a browser that runs no script.
func (p page) Plain() (string, error) {
	var b strings.Builder
	err := Terminal(&b, p.Result)
	return b.String(), err
}

// A slice is a part of a bar. Start is the sum of those before it.
type slice struct {
	Class, Label    string
	N, Start, Whole int
}

// bar lays parts end to end, and leaves out those that are empty.
func bar(parts ...slice) []slice {
	parts = slices.DeleteFunc(parts, func(s slice) bool { return s.N <= 0 })
	whole := 0
	for i := range parts {
		parts[i].Start = whole
		whole += parts[i].N
	}
	for i := range parts {
		parts[i].Whole = whole
	}
	return parts
}

func (p page) RunEndings() []slice {
	n := p.Programs
	return bar(
		slice{Class: "finished", Label: "ran to their end", N: n.OK},
		slice{Class: "stopped", Label: "stopped with an error", N: n.Stopped - n.AtLimit},
		slice{Class: "limited", Label: "stopped at a limit", N: n.AtLimit},
		slice{Class: "refused", Label: "were refused", N: n.Refused},
		slice{Class: "bad", Label: "had no agreed ending", N: n.Unsettled},
	)
}

func (s sample) Fates() []slice {
	var parts []slice
	for _, f := range []struct {
		gate.Fate
		class string
	}{
		{gate.Caught, "finished"}, {gate.TimedOut, "limited"}, {gate.Survived, "bad"},
		{gate.Misjudged, "stopped"}, {gate.Misapplied, "stopped"}, {gate.Unbuilt, "refused"},
	} {
		parts = append(parts, slice{Class: f.class, Label: string(f.Fate), N: s.Count(f.Fate)})
	}
	return bar(parts...)
}

// InjectedStages are the columns of the table of injections: the stages that
// were compared, so that one without a fault shows, and any others with a fault.
func (p page) InjectedStages() (stages []gate.Stage) {
	for _, s := range p.Stages {
		stages = append(stages, s.Stage)
	}
	for _, i := range p.Injections {
		if !slices.Contains(stages, i.Stage) {
			stages = append(stages, i.Stage)
		}
	}
	return stages
}

// difference returns what each side has where an output first differs.
func difference(o gate.Output) [2]string {
	at, left, right := gate.FirstDifference([]byte(o.Left), []byte(o.Right))
	if at == "" { // both broke a law alike
		return [...]string{o.Left, o.Right}
	}
	return [...]string{left, right}
}

// text makes any kind of string visible. The template then escapes the markup.
func text(s any) string { return printable.Lines(fmt.Sprint(s), "") }

// number writes n with commas between its thousands.
func number(n int) string {
	if n < 1000 {
		return strconv.Itoa(n)
	}
	return fmt.Sprintf("%s,%03d", number(n/1000), n%1000)
}

func percent(n, whole int) string { return fmt.Sprintf("%.1f%%", 100*float64(n)/float64(whole)) }
