package reduce

import (
	"context"
	"time"

	"lockstep/gate"
)

// DialectOf returns a Reducer's dialect.
func DialectOf[R any](r *Reducer[R]) Dialect[R] { return r.dialect }

// Progress is how far a reduction has come.
type Progress struct {
	Tries int
	// From and Best are the sizes of the case, at first and now: the bytes of its
	// program and input.
	From, Best int
}

// ShowProgress makes a Reducer call show before each try.
func ShowProgress[R any](r *Reducer[R], show func(Progress)) { *r.progress = show }

// Samples is how many runs are given to a difference that does not show in every
// one. They miss one that shows one run in five less than once in 250 times.
const Samples = 25

// Hunt is [Reducer.Judge] for a case that is thought to have a finding. If the sides
// agree it asks again, up to [Samples] times in all, for as long as patience lasts.
func Hunt[R any](ctx context.Context, r *Reducer[R], c gate.Case[R], patience time.Duration) (*Specimen[R], error) {
	start := time.Now()
	for run := 1; ; run++ {
		found, err := r.Judge(ctx, c)
		if found != nil || err != nil || run == Samples || time.Since(start) > patience {
			return found, err
		}
	}
}

// Settle is the first step of [Reducer.Reduce]. It returns s without its
// expectations, judged again: as flaky, if the finding has gone.
func Settle[R any](ctx context.Context, r *Reducer[R], s Specimen[R]) Specimen[R] {
	if s.Finding.Failure == gate.Hung || s.Finding.Kind == gate.Flaky {
		return s // the one is too slow to see a third time, and the other is settled
	}
	if again, confirmed := r.Confirm(ctx, s); confirmed {
		return again
	}
	findings, err := r.judge.Judge(ctx, s.Case)
	if err == nil && (len(findings) == 0 || findings[0].Kind == gate.Flaky) {
		s.Finding = asFlaky(s.Finding)
	}
	return s
}

func asFlaky(f gate.Finding) gate.Finding {
	f.Kind = gate.Flaky
	f.Summary = "a side differs from itself"
	f.Again = "the difference does not show in every run"
	return f
}

// Shrink is the rest of [Reducer.Reduce], for a specimen that is settled. It calls
// gained with each that is the best so far.
func Shrink[R any](ctx context.Context, r *Reducer[R], s Specimen[R], gained func(Specimen[R])) (small Specimen[R], others []Specimen[R]) {
	progress := Progress{From: sizeOf(s), Best: sizeOf(s)}
	budget := NewBudget(ctx)
	budget.spending = func() {
		progress.Tries++
		(*r.progress)(progress)
	}
	gains := 0
	small, others = r.dialect.Shrink(ctx, s, budget, func(best Specimen[R]) bool {
		gains++
		progress.Best = sizeOf(best)
		gained(best)
		return true
	})
	switch {
	case gains == 0:
		return s, others
	case s.Finding.Kind == gate.Flaky:
		if last, _ := Hunt(ctx, r, small.Case, gate.DefaultTimeout); last != nil && last.Finding.Kind == gate.Flaky {
			return *last, others
		}
		small.Finding = asFlaky(small.Finding)
		return small, others
	}
	last, confirmed := r.Confirm(ctx, small)
	if confirmed && last.Finding.Kind == small.Finding.Kind || ctx.Err() != nil {
		return last, others
	}
	return s, others // it was only slower than a try may be
}

func sizeOf[R any](s Specimen[R]) int { return len(s.Case.Program) + len(s.Case.Input) }
