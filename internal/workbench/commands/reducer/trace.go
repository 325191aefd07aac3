package reducer

import (
	"context"

	"lockstep/gate"
	"lockstep/internal/workbench/lexical"
	"lockstep/internal/workbench/reduce"
	"lockstep/plain"
)

// maxSteps is how far back a difference is traced.
const maxSteps = 8

// Trace finds the statements that matter, and then skips the last steps that they take
// for as long as the sides still differ. If print(len(f(1))) differs, and print(f(1))
// does too, then the fault is likely to be f's and not len's.
func (d dialect) Trace(ctx context.Context, s specimen) specimen {
	sy := d.symptom(s)
	_, telling := sy.place()
	oneStopped := sy.stopped && sy.failed(0) != sy.failed(1)
	if s.Finding.Kind != gate.Difference || telling && !oneStopped || !lexical.IsSmall(s.Case.Program) {
		return s
	}
	w, err := d.search(ctx, s, reduce.NewBudget(ctx), adoptAny)
	if err != nil {
		return s
	}
	defer w.close()
	lexical.Prune(s.Case.Program, func(program []byte) bool { return w.try(program, s.Case.Input) }, w.Exhausted)
	w.symptom = symptom{status: [2]string{"0", "0"}} // the screen is to pass whatever runs to its end
	for range maxSteps {
		if !w.stepBack() {
			break
		}
	}
	return w.best
}

// stepBack makes the best a program that skips a step, if both sides run one to its
// end and differ steadily. Two addresses do not count: any object has one.
func (w *search) stepBack() bool {
	for _, program := range lexical.Inward(w.best.Case.Program) {
		if !w.SpendAgain() {
			break
		}
		c := plain.Derive(w.best.Case, w.best.Case.ID, program, w.best.Case.Input)
		findings, _ := w.prober.Judge(w.ctx, c)
		if len(findings) == 0 {
			continue
		}
		if findings[0].Failure == gate.Hung {
			w.ChargeHang()
		}
		s := specimen{Case: c, Finding: findings[0]}
		sy := w.dialect.symptom(s)
		if sy.kind != gate.Difference || sy.failed(0) || sy.failed(1) || sy.showsAddresses() {
			continue
		}
		if valid, _ := w.dialect.Valid(w.ctx, c); valid {
			w.best = s
			return true
		}
	}
	return false
}
