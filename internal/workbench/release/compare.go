package release

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"lockstep/corpus"
	"lockstep/gate"
	"lockstep/internal/workbench/project"
	"lockstep/plain"
)

// A suite is today's cases, for either kind of side.
type suite interface {
	// compare judges any two sides by agreement alone, since what today's cases
	// expect need not be true of another day. Each trial's name gains a prefix.
	compare(ctx context.Context, left, right side, prefix string, o project.Options) *gate.Result
	ids() []string
	// digest covers what the sides are given: each case's id, files and requests.
	digest() (gate.Digest, error)
}

type suiteOf[R any] struct {
	cases   []gate.Case[R]
	scratch string
	config  func(*project.Project, context.Context, project.Options) (gate.Config[R], error)
}

// load returns the cases of p that o chooses.
func (w *workshop) load(p *project.Project, o project.Options) (suite, error) {
	if p.Plain() {
		cases, err := p.PlainCases(o)
		return &suiteOf[plain.Request]{cases, w.scratch, (*project.Project).PlainConfig}, err
	}
	config := func(p *project.Project, _ context.Context, o project.Options) (gate.Config[corpus.Request], error) {
		return p.ProtocolConfig(o)
	}
	cases, err := p.ProtocolCases(o)
	return &suiteOf[corpus.Request]{cases, w.scratch, config}, err
}

func (s *suiteOf[R]) ids() (ids []string) {
	for _, c := range s.cases {
		ids = append(ids, c.ID)
	}
	return ids
}

func (s *suiteOf[R]) compare(ctx context.Context, left, right side, prefix string, o project.Options) *gate.Result {
	other, err := s.config(left.build.Project, ctx, o)
	if err != nil {
		return broken(err)
	}
	cfg, err := s.config(right.build.Project, ctx, o)
	if err != nil {
		return broken(err)
	}
	cfg.Left, cfg.Right = pick(other, left), pick(cfg, right)
	if left.build != right.build {
		cfg.Masks = s.masksOverTime(cfg)
	}
	if o.Only != "" || len(o.Paths) > 0 {
		cfg.Lively = nil // the few cases chosen may well be ones that both sides refuse
	}
	if o.Progress != nil {
		cfg.Progress = func(done int) { o.Progress(done, len(s.cases)) }
	}
	cases := make([]gate.Case[R], len(s.cases))
	for i, c := range s.cases {
		cases[i] = gate.Case[R]{ID: c.ID, Make: func() gate.Case[R] {
			made := c.Made()
			made.Trials = lawless(made.Trials, prefix)
			return made
		}}
	}
	result := gate.Check(ctx, cfg, cases)
	result.Command = "check"
	return result
}

func pick[R any](cfg gate.Config[R], s side) gate.Side[R] {
	return [...]gate.Side[R]{cfg.Left, cfg.Right}[s.index]
}

// lawless returns trials, and those that follow from them, without their laws.
func lawless[R any](trials []gate.Trial[R], prefix string) []gate.Trial[R] {
	trials = slices.Clone(trials)
	for i, t := range trials {
		trials[i].Name, trials[i].Laws = prefix+t.Name, nil
		if t.Then != nil {
			trials[i].Then = func(seen gate.Observation) []gate.Trial[R] { return lawless(t.Then(seen), prefix) }
		}
	}
	return trials
}

// masksOverTime returns cfg's masks as they are for a side and its former self.
// The two may differ in their version and in which clone they run from, but
// unlike a pair they may not differ in their name.
func (s *suiteOf[R]) masksOverTime(cfg gate.Config[R]) (masks []gate.Mask) {
	mask := func(name string, pattern *regexp.Regexp, stages ...gate.Stage) {
		for _, stage := range stages {
			masks = append(masks, gate.Mask{Name: name, Stage: stage, Pattern: pattern})
		}
	}
	mask("checkout", regexp.MustCompile(regexp.QuoteMeta(s.scratch)+`[/\\](`+formerClone+`|`+currentClone+`)`), cfg.Stages...)
	// The protocol has a field for the version, which its own masks cover.
	if was, ok := any(cfg.Left).(plain.Side); ok {
		is := any(cfg.Right).(plain.Side)
		if pattern := versionPattern(was.Identity.Version, is.Identity.Version); pattern != nil {
			mask("version", pattern, plain.Stdout, plain.Stderr)
		}
	}
	return append(masks, slices.DeleteFunc(slices.Clone(cfg.Masks), func(m gate.Mask) bool { return m.Path != nil && m.Name == "producer.name" })...)
}

// versionPattern matches two version lines, and the words with a digit by which
// they differ, such as 5.2.1. It never matches what could be a computed number,
// such as 1.5. It is nil if there is nothing to match.
func versionPattern(was, is string) *regexp.Regexp {
	if was == is {
		return nil
	}
	word := regexp.MustCompile(`[\w.+-]*\d([\w.+-]*\w)?`)
	old, now := word.FindAllString(was, -1), word.FindAllString(is, -1)
	texts := slices.DeleteFunc(slices.Concat([]string{was, is}, old, now), func(text string) bool {
		_, err := strconv.ParseFloat(text, 64)
		return text == "" || err == nil || slices.Contains(old, text) && slices.Contains(now, text)
	})
	if len(texts) == 0 {
		return nil
	}
	slices.SortStableFunc(texts, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	begins, ends := regexp.MustCompile(`^\w`), regexp.MustCompile(`\w$`)
	boundary := map[bool]string{true: `\b`}
	for i, text := range texts {
		texts[i] = boundary[begins.MatchString(text)] + regexp.QuoteMeta(strings.ToValidUTF8(text, "\uFFFD")) + boundary[ends.MatchString(text)]
	}
	return regexp.MustCompile(strings.Join(texts, "|"))
}

func broken(err error) *gate.Result { return &gate.Result{Verdict: gate.Broken, Reason: err.Error()} }
