package gate

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"hash/maphash"
	"maps"
	"path"
	"slices"
	"strings"
	"unicode"
)

// This file finds sides that do no work: those whose answer does not depend on
// the case, such as a command that prints its usage. Two of them always agree.

// An answer sums up all that a side did with one case.
type answer struct {
	given bool // the side was not excused
	// verbatim is a hash of what it wrote, and nameless of that without the names of
	// the case's files. A side that says "cannot open NAME" has only one answer.
	verbatim, nameless uint64
}

func (a answer) differs(b answer) bool {
	return a.given && b.given && a.verbatim != b.verbatim && a.nameless != b.nameless
}

// answerSeed is the same for all answers. They are compared, and never stored.
var answerSeed = maphash.MakeSeed()

func (p *Pair[R]) answerOf(c *Case[R], a *attempt) answer {
	if a.waived() {
		return answer{}
	}
	text := []byte(a.conduct())
	for _, stage := range slices.Sorted(maps.Keys(a.whole)) {
		written := a.whole[stage]
		if slices.Contains(p.cfg.Context, stage) && hasWords(written) {
			written = bytes.Map(dropDigit, written) // a message may begin with the time
		}
		text = append(append(text, 0), written...)
	}
	return answer{
		given:    true,
		verbatim: maphash.Bytes(answerSeed, text),
		nameless: maphash.Bytes(answerSeed, withoutNames(c, text)),
	}
}

func dropDigit(r rune) rune {
	if unicode.IsDigit(r) {
		return -1
	}
	return r
}

// withoutNames writes FILE for the name of each of a case's own files, wherever
// that is not part of a longer word.
func withoutNames[R any](c *Case[R], text []byte) []byte {
	for _, f := range c.Files {
		if !f.Support {
			text = replaceWord(text, path.Base(f.Name), "FILE")
		}
	}
	return text
}

func replaceWord(text []byte, word, with string) []byte {
	isWord := func(i int) bool {
		return 0 <= i && i < len(text) && (unicode.IsLetter(rune(text[i])) || unicode.IsDigit(rune(text[i])))
	}
	var out []byte
	copied := 0
	for from := 0; ; {
		i := bytes.Index(text[from:], []byte(word))
		if i < 0 {
			return append(out, text[copied:]...)
		}
		start := from + i
		from = start + len(word)
		if !isWord(start-1) && !isWord(from) {
			out = append(append(out, text[copied:start]...), with...)
			copied = from
		}
	}
}

// idle returns an error if the verdict rests on sides that did no work. lively
// is what the Config's Lively made of the check, which is a first guess.
func (s *survey[R]) idle(ctx context.Context, cfg Config[R], r *Result, lively bool) error {
	red := r.Verdict == Red
	few := r.Endings.Cases == 1 || s.Extent == Picked
	switch {
	case !lively && (s.Controls == nil || !s.explained):
		return errNotLively // cases that really are errors have messages
	case s.Controls == nil:
		return nil
	case lively && red && few:
		return nil // a finding stays one when its case is run alone
	case lively && r.Endings.Cases == 1 && r.Endings.Finished == 1:
		return nil // one good answer is no sign of anything wrong
	}
	idle, working, err := s.control(ctx, cfg)
	if err != nil || len(idle) == 0 || red && working > 0 {
		return err
	}
	reason := "neither side did real work in any case, so the commands are probably wrong: each gives"
	if names := cfg.roster(); working > 0 || !names.isPair() {
		reason = names.phrase(idle...) + " did no real work, so " + verb(idle, "its command is probably wrong: it gives", "their commands are probably wrong: each gives")
	}
	reason += " one answer whatever the case, even to an empty program and to nonsense"
	if messages := r.Endings.Messages; len(messages) > 0 {
		reason += fmt.Sprintf(" (%s)", strings.TrimSpace(messages[0].Text))
	}
	return errors.New(reason)
}

var errNotLively = errors.New("neither side did real work in any case, so the commands are probably wrong")

// control puts the controls to the sides that have not varied. It returns those
// that still do not, and how many sides do. A side that is excused from the
// controls runs nothing, and is neither.
func (s *survey[R]) control(ctx context.Context, cfg Config[R]) (idle []int, working int, err error) {
	if !slices.Contains(s.varied, false) {
		return nil, len(s.varied), nil
	}
	p, err := NewPair(cfg)
	if err != nil {
		return nil, 0, err
	}
	defer p.Close()
	defer p.watchdog.release()
	controls := s.Controls(*s.first)
	for side, varied := range s.varied {
		runs := varied
		for i := 0; i < len(controls) && !varied; i++ {
			t := p.newTask(&controls[i], controls[i].Trials[0])
			a, err := p.observe(ctx, side, t, maskUses{}, t.terms.Timeout)
			if err != nil {
				return nil, 0, err
			}
			runs = !a.waived() && s.answers[side].given
			varied = p.answerOf(t.c, &a).differs(s.answers[side])
		}
		if varied {
			working++
		} else if runs {
			idle = append(idle, side)
		}
	}
	return idle, working, nil
}
