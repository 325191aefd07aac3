// Package receipt records what a run did: as it happens in the audit stream,
// and at the end in a receipt. Neither holds a value that the program handled.
package receipt

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"path"
	"path/filepath"
	"strconv"
	"time"

	"lockstep/lang"
	"lockstep/protocol"
	"lockstep/reference/internal/loader"
	"lockstep/reference/internal/policy"
)

// A Recorder keeps the record of one run. An error from any of its methods
// means that the host is gone.
type Recorder struct {
	host      *protocol.Conn
	started   time.Time
	entry     string // the entry file's name
	subjects  []subject
	predicate predicate
	tallies
}

// Start begins the record of a run by the named runtime.
func Start(runtime string, req *protocol.Request, rules *policy.Policy, host *protocol.Conn) (*Recorder, error) {
	r := &Recorder{host: host, started: time.Now(), entry: path.Clean(filepath.ToSlash(cmp.Or(req.Name, req.Path)))}
	r.tallies = newTallies()
	r.subjects = []subject{newSubject(r.entry, nil)}
	r.predicate = predicate{
		Schema:        receiptSchema,
		Producer:      producer{runtime, protocol.ProducerURI, protocol.Release},
		Specification: specification,
		StartedAt:     r.started.UTC().Format("2006-01-02T15:04:05.000Z"),
		Budget:        rules.Budget.String(),
		RunParameters: parameters(req, rules),
		EffectsUsed:   map[string]int{},
		Complete:      true,
	}
	p := &r.predicate
	if m := rules.Manifest; m != nil {
		p.ToolCalls = []*tally[toolCall]{}
		p.ToolCeiling = &toolCeiling{Calls: m.MaxCalls, Cost: (*cost)(m.MaxCost), Unit: m.Unit, Manifest: m.SHA256}
	}
	return r, emit(r, "start", start{p.Budget, p.Producer, p.RunParameters.givenParameters, streamSchema, p.StartedAt})
}

func parameters(req *protocol.Request, rules *policy.Policy) runParameters {
	p := runParameters{Confinement: unconfined(req), Profile: rules.Profile}
	if req.Confine != nil {
		canonical, _ := protocol.Marshal(rules.OS(*req.Confine)) // texts and Bools always encode
		p.OSPolicySHA256 = new(hexDigest(canonical))
	}
	p.Seed = req.Seed
	p.MaxReadBytes = rules.MaxRead
	if req.FreezeTime != nil {
		p.FreezeTime = new(time.Unix(*req.FreezeTime, 0).UTC().Format(time.RFC3339))
	}
	for _, c := range rules.Ceilings {
		p.Ceilings = append(p.Ceilings, ceiling{c.Path, c.SHA256, c.Allow})
	}
	return p
}

// unconfined returns the confinement of a run for which the kernel was never asked.
func unconfined(req *protocol.Request) protocol.Confinement {
	c := protocol.Confinement{Level: protocol.LevelNone}
	switch {
	case req.Confine == nil:
		c.Reason = lang.ConfinementNotRequested
	case *req.Confine:
		c.Reason = lang.ConfinementNotReached
	default:
		c.Reason = lang.ConfinementTurnedOff
	}
	return c
}

// Confined records what came of applying the OS policy.
func (r *Recorder) Confined(c protocol.Confinement) { r.predicate.RunParameters.Confinement = c }

// Loaded records the files that were loaded, of which the entry file is the first.
func (r *Recorder) Loaded(sources []loader.Source) error {
	if len(sources) == 0 {
		return nil
	}
	r.subjects[0] = newSubject(r.entry, sources[0].Data)
	for _, source := range sources[1:] {
		r.subjects = append(r.subjects, newSubject(r.importName(sources[0], source), source.Data))
	}
	return emit(r, "subjects", loaded{r.subjects})
}

// importName names a file by the way to it from the entry file.
func (r *Recorder) importName(entry, source loader.Source) string {
	if source.Library {
		return source.Path
	}
	relative, err := filepath.Rel(filepath.Dir(entry.ID), source.ID)
	if err != nil { // it is on another drive
		return filepath.ToSlash(source.ID)
	}
	return path.Join(path.Dir(r.entry), filepath.ToSlash(relative))
}

func newSubject(name string, data []byte) subject { return subject{name, digest{hexDigest(data)}} }

func hexDigest(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}

// End closes the record and returns the receipt.
func (r *Recorder) End(exit Exit) (json.RawMessage, error) {
	r.predicate.Exit = exit
	r.sumUp()
	r.predicate.WallTime = strconv.AppendFloat(nil, time.Since(r.started).Seconds()*1000, 'f', 1, 64)
	receipt, err := protocol.Marshal(statement{statementType, r.predicate, predicateType, r.subjects})
	if err != nil {
		return nil, err
	}
	return receipt, emit(r, "end", end{receipt})
}
