package gate

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"unicode"

	"lockstep/internal/sys/printable"
)

// A Suite says that the cases are somebody's tests, of which nothing is known.
// The check then says how they ended, and makes sure that agreement means
// something: that each side's answer depends on the case, and that the masks and
// filters leave something to compare. Each function may be nil.
type Suite[R any] struct {
	// Notice returns remarks about one case, given what each side that answered
	// wrote, after the masks. The result counts the cases of each remark.
	Notice func(seen []Observation) []string
	// Controls returns cases that are like one of the suite's, file names and all,
	// but whose programs are quite different: say an empty one, and nonsense. They
	// are run only if some side has given one answer to every case. If it gives
	// that answer to them too, it has done no work.
	Controls func(like Case[R]) []Case[R]
	// LeastFinished is the per cent of cases that must run to their end on every side.
	LeastFinished float64
	Extent        Extent
}

// An Extent is how much of a [Suite] a check has.
type Extent int

// The extents.
const (
	Whole  Extent = iota
	Dealt         // a shard, whose LeastFinished is left to [Merge]
	Picked        // a few cases, which need not be like the rest
)

// maxMessage is how many bytes of a complaint are kept.
const maxMessage = 200

// A sighting is what one case tells of a suite.
type sighting struct {
	finished bool // on every side
	failed   bool // on every side
	message  string
	remarks  []string
	answers  []answer // by side

	// wrote says that some side wrote in the trial's first stage, and shown that
	// the masks and filters left something of it.
	wrote, shown bool
	// explained says that some side had a word to say in a stage of the Context.
	explained bool
}

func (p *Pair[R]) sight(t *task[R], attempts round) *sighting {
	s := new(sighting)
	var seen []Observation
	var finished, failed int
	for side := range attempts {
		a := &attempts[side]
		s.answers = append(s.answers, p.answerOf(t.c, a))
		if !a.answered() {
			continue
		}
		seen = append(seen, a.whole)
		s.explained = s.explained || slices.ContainsFunc(p.cfg.Context, func(stage Stage) bool { return hasWords(a.whole[stage]) })
		switch ending := t.Ending(a.whole); {
		case ending == Finished:
			finished++
		case ending != Unsettled || a.uncompiled:
			failed++
		}
		if s.message == "" && t.complaint != nil {
			s.message = generalMessage(t.c, t.complaint(a.whole))
		}
		if len(t.observed) > 0 && p.cfg.judges(t.terms, t.observed[0]) && p.tellsEnding(t, a) {
			stage := t.observed[0]
			s.wrote = s.wrote || len(bytes.TrimSpace(a.raw[stage])) > 0
			s.shown = s.shown || p.masks.leaveSomething(stage, a.filtered[stage])
		}
	}
	whole := !attempts.any((*attempt).brokeDown)
	s.finished = whole && finished > 0 && failed == 0
	s.failed = whole && failed > 0 && finished == 0

	if notice := p.cfg.Suite.Notice; notice != nil {
		s.remarks = notice(seen)
	}
	if failed > 0 && isUTF16(t.c.Program) {
		s.remarks = append(s.remarks, "the program is saved as UTF-16, which a side may not read; save it as UTF-8")
	}
	return s
}

// tellsEnding reports whether a side ran the program, as a file of expected output does not.
func (p *Pair[R]) tellsEnding(t *task[R], a *attempt) bool { return t.Ending(a.whole) != Unsettled }

func hasWords(text []byte) bool { return bytes.ContainsFunc(text, unicode.IsLetter) }

func isUTF16(text []byte) bool {
	return bytes.HasPrefix(text, []byte("\xff\xfe")) || bytes.HasPrefix(text, []byte("\xfe\xff"))
}

var positions = regexp.MustCompile(`(:|\bline |\bcolumn )\d+`)

// generalMessage takes out of a message what tells one case from another.
func generalMessage[R any](c *Case[R], message string) string {
	general := positions.ReplaceAll(withoutNames(c, []byte(message)), []byte("${1}N"))
	return printable.Clip(string(general), maxMessage)
}

// A survey adds up the sightings of a check, in the order of the cases.
type survey[R any] struct {
	*Suite[R]
	first     *Case[R] // that was sighted
	answers   []answer // of each side, the first that it gave
	varied    []bool   // by side
	wrote     bool
	shown     bool
	explained bool
}

func (s *survey[R]) add(c *Case[R], seen *sighting, r *Result) {
	if s.first == nil {
		s.first = c
		s.answers = make([]answer, len(seen.answers))
		s.varied = make([]bool, len(seen.answers))
		r.Endings = &Endings{Least: s.LeastFinished}
	}
	for side, a := range seen.answers {
		if !s.answers[side].given {
			s.answers[side] = a
		}
		s.varied[side] = s.varied[side] || a.differs(s.answers[side])
	}
	s.wrote = s.wrote || seen.wrote
	s.shown = s.shown || seen.shown
	s.explained = s.explained || seen.explained

	r.Endings.Cases++
	if seen.finished {
		r.Endings.Finished++
	}
	if seen.failed {
		r.Endings.Failed++
		r.Endings.countMessage(Remark{Text: seen.message, Cases: 1, First: c.ID})
	}
	for _, text := range slices.Compact(slices.Sorted(slices.Values(seen.remarks))) {
		r.Remarks = addRemark(r.Remarks, Remark{Text: text, Cases: 1, First: c.ID})
	}
}

// hollow returns why the agreements of a check mean nothing, if that is so.
func (s *survey[R]) hollow(r *Result) error {
	if s.wrote && !s.shown && s.Extent != Picked && r.Verdict == Green {
		return fmt.Errorf("the masks and filters leave nothing of any %s to compare", s.first.Trials[0].Stages[0])
	}
	if s.Extent == Whole {
		return r.Endings.shortfall()
	}
	return nil
}
