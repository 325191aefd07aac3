package reports

import (
	"encoding/xml"
	"fmt"
	"io"
	"slices"
	"time"

	"lockstep/gate"
	"lockstep/internal/sys/printable"
	"lockstep/internal/workbench/triage"
)

// JUnit writes the XML that CI servers read. The verdict is a test, and so is
// each case with findings, each injection, mutant and step of a release. A stage's
// agreements are one test together. What was accepted, skipped or not compared is
// skipped. The gate does not time cases, so the verdict has all the time.
func JUnit(w io.Writer, r *gate.Result) error {
	r = withSteps(r)
	doc := &junit{Name: printable.Line(title(r))}
	doc.verdict(r)
	doc.comparisons(r)
	for _, i := range r.Injections {
		doc.add("injections", i.Name, passedIf(i.Fate == gate.Caught, failed), injectionOutcome(i), i.Fault)
	}
	for _, s := range samples(r.Mutation) {
		doc.mutation(s.Prefix+"mutants", s.Mutation)
	}
	if r.Release != nil {
		doc.release(r)
	}
	text, err := xml.MarshalIndent(doc, "", "  ")
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(w, "%s%s\n", xml.Header, text)
	return err
}

type junit struct {
	XMLName xml.Name `xml:"testsuites"`
	Name    string   `xml:"name,attr"`
	testCounts
	Suites []*testSuite `xml:"testsuite"`
}

type testSuite struct {
	Name string `xml:"name,attr"`
	testCounts
	Skipped int        `xml:"skipped,attr"` // which Jenkins's schema allows on a suite only
	Cases   []testCase `xml:"testcase"`
}

type testCounts struct {
	Tests    int     `xml:"tests,attr"`
	Failures int     `xml:"failures,attr"`
	Errors   int     `xml:"errors,attr"`
	Time     seconds `xml:"time,attr"`
}

// seconds is a time as JUnit has it.
type seconds time.Duration

func (s seconds) MarshalText() ([]byte, error) {
	return fmt.Appendf(nil, "%.3f", time.Duration(s).Seconds()), nil
}

type testCase struct {
	Class  string  `xml:"classname,attr"`
	Name   string  `xml:"name,attr"`
	Time   seconds `xml:"time,attr"`
	Remark testRemark
}

type testRemark struct {
	XMLName xml.Name // a testOutcome
	Message string   `xml:"message,attr,omitempty"`
	Text    string   `xml:",cdata"`
}

// A testOutcome is the element that says how a test came out.
type testOutcome string

const (
	passed  testOutcome = "system-out"
	failed  testOutcome = "failure"
	errored testOutcome = "error"
	skipped testOutcome = "skipped"
)

func passedIf(ok bool, otherwise testOutcome) testOutcome {
	if ok {
		return passed
	}
	return otherwise
}

func outcomeOf(v gate.Verdict) testOutcome {
	return [...]testOutcome{passed, failed, errored}[v.ExitStatus()]
}

func (c *testCounts) count(outcome testOutcome) {
	c.Tests++
	switch outcome {
	case failed:
		c.Failures++
	case errored:
		c.Errors++
	}
}

// add puts a test in a suite. All text comes this way, and is escaped here: XML
// has no way at all to write most control characters.
func (doc *junit) add(suite, name string, outcome testOutcome, message, text string) {
	suite = printable.Line(suite)
	i := slices.IndexFunc(doc.Suites, func(s *testSuite) bool { return s.Name == suite })
	if i < 0 {
		i = len(doc.Suites)
		doc.Suites = append(doc.Suites, &testSuite{Name: suite})
	}
	if outcome == passed {
		message, text = "", joined("\n", message, text)
	}
	s := doc.Suites[i]
	s.Cases = append(s.Cases, testCase{"gate." + suite, printable.Line(name), 0,
		testRemark{xml.Name{Local: string(outcome)}, printable.Line(message), printable.Lines(text, "")}})
	if outcome == skipped {
		s.Skipped++
	}
	s.count(outcome)
	doc.count(outcome)
}

func (doc *junit) verdict(r *gate.Result) {
	facts := slices.Concat(sideFacts(r), countFacts(r), nonEmpty(fact{"masked", maskCounts(r.Masks)}, fact{"loosened", looseningCounts(r.Loosened)}), caveats(r))
	doc.add("verdict", "the gate is green", outcomeOf(r.Verdict), verdictLine(r), factLines(facts))
	doc.Time = seconds(r.Elapsed)
	doc.Suites[0].Time = doc.Time
	doc.Suites[0].Cases[0].Time = doc.Time
}

func (doc *junit) comparisons(r *gate.Result) {
	for _, s := range r.Stages {
		if s.Agreements > 0 {
			doc.add(string(s.Stage), "agreements", passed, stageCounts(s.Tally), "")
		}
		if s.NotCompared > 0 {
			doc.add(string(s.Stage), "not compared", skipped, count(s.NotCompared, "comparison")+" waived", "")
		}
	}
	for _, g := range triage.Groups(r.Findings) {
		for _, failure := range g.Failures {
			f := failure[0]
			facts := slices.Concat(failureFacts(failure), nonEmpty(fact{"group", g.ID + ": " + g.Title}, fact{"reproduce", f.Reproduce}))
			doc.add(string(f.Stage), f.Case+" ("+f.ID+")", failed, joined(", at ", f.Summary, f.At), factLines(facts))
		}
	}
	for _, skip := range r.Skipped {
		doc.add("skipped", skip.Case, skipped, skip.Reason, "")
	}
	for _, a := range r.Accepted {
		doc.add(string(a.Stage), joined(", ", a.Case, a.Trial), skipped, "accepted: "+a.Reason, "")
	}
}

// mutation fails only by its score, as the verdict does.
func (doc *junit) mutation(suite string, m *gate.Mutation) {
	doc.add(suite, "the score is high enough", passedIf(m.Score() >= m.Least, failed), score(m), mutantCounts(m))
	for _, mutant := range m.Mutants {
		if mutant.Fate == gate.Caught || mutant.Fate == gate.TimedOut {
			doc.add(suite, mutant.ID, passed, mutantTitle(mutant), "")
		} else {
			doc.add(suite, mutant.ID, skipped, mutantTitle(mutant), mutant.Diff)
		}
	}
}

func (doc *junit) release(r *gate.Result) {
	evidence := releaseFacts(r.Release)
	for _, n := range notesOf(r.Accepted) {
		evidence = append(evidence, fact{"note", n.Reason + "\n" + n.Extent()})
	}
	doc.add("release", "evidence and compatibility notes", passed, "", factLines(evidence))
	for _, step := range r.Release.Steps {
		outcome := skipped
		if step.Result != nil {
			outcome = outcomeOf(step.Result.Verdict)
		}
		doc.add("release", step.Name, outcome, stepOutcome(step), "")
	}
}
