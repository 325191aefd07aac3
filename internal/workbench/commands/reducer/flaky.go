package reducer

import (
	"math"

	"lockstep/gate"
	"lockstep/internal/workbench/reduce"
	"lockstep/plain"
)

// odds say how to look for a difference that does not show in every run.
type odds struct {
	// runs is how many times a candidate is tried before it is given up.
	runs int
	// anyWords says that the sides write something new each time, such as an
	// address. A candidate must then differ from itself too.
	anyWords bool
}

// missRate is how often a candidate that has the difference may be given up.
const missRate = 0.02

// runsFor returns how many runs find something that showed so many times in the samples.
func runsFor(showed int) int {
	if showed == reduce.Samples {
		return 1
	}
	chance := float64(showed) / reduce.Samples
	return min(reduce.Samples, int(math.Ceil(math.Log(missRate)/math.Log(1-chance))))
}

// learnOdds runs the best case many times, and takes its commonest symptom for the
// one to keep. It reports false if the sides always agreed.
func (w *search) learnOdds() bool {
	var sightings []specimen
	for range reduce.Samples {
		if !w.SpendAgain() {
			return false
		}
		if s := w.probe(w.best.Case); s != nil {
			sightings = append(sightings, *s)
		}
	}
	if len(sightings) == 0 {
		return false
	}
	symptoms := make([]symptom, len(sightings))
	for i, s := range sightings {
		symptoms[i] = w.dialect.symptom(s)
	}
	most := 0
	for i, sy := range symptoms {
		alike := 0
		for _, other := range symptoms {
			if sy.shownBy(other, true) {
				alike++
			}
		}
		if alike > most {
			most = alike
			w.best = sightings[i]
			w.symptom = sy
		}
	}
	w.odds = &odds{runs: runsFor(most)}
	if 5*most < len(sightings) {
		w.odds = &odds{runs: 2 * runsFor(len(sightings)), anyWords: true}
	}
	return true
}

// showSometimes runs a candidate until it shows the symptom. It returns nil if it
// does not, within the odds.
func (w *search) showSometimes(c plain.Case) *specimen {
	var shown *specimen
	outputs := map[gate.Output]bool{} // with the zero one for an agreement
	for run := 1; run == 1 || run <= w.odds.runs && w.SpendAgain(); run++ {
		s := w.probe(c)
		if s == nil {
			outputs[gate.Output{}] = true
		} else {
			outputs[s.Finding.Outputs[0]] = true
			sy := w.dialect.symptom(*s)
			if w.odds.anyWords {
				sy.words = w.symptom.words
			}
			if w.symptom.shownBy(sy, w.exact) {
				shown = s
			}
		}
		if shown != nil && (!w.odds.anyWords || len(outputs) > 1) {
			return shown
		}
	}
	return nil
}
