// Package audit writes the record of a run: its audit stream as it goes, and
// its receipt at the end. Call [Start].
package audit

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"path"
	"path/filepath"
	"strconv"
	"time"

	"lockstep/fastrt/internal/load"
	"lockstep/fastrt/internal/policy"
	"lockstep/lang"
	"lockstep/protocol"
)

// A Log is the record of one run.
//
// Only [Log.Effect] reports that the host has gone, since it comes before all
// else that a run does. The connection keeps the error for the server either way.
type Log struct {
	host      *protocol.Conn
	req       *protocol.Request
	started   time.Time
	statement statement
	tallies
}

// Start begins the record of the run that req asks for, under its policy.
func Start(runtime string, req *protocol.Request, host *protocol.Conn, p *policy.Policy) *Log {
	l := &Log{host: host, req: req, started: time.Now()}
	given := parameters{Seed: req.Seed, MaxReadBytes: p.MaxRead}
	if req.FreezeTime != nil {
		given.FreezeTime = new(time.Unix(*req.FreezeTime, 0).UTC().Format(time.RFC3339))
	}
	head := heading{
		Producer:  producer{runtime, protocol.ProducerURI, protocol.Release},
		StartedAt: l.started.UTC().Format("2006-01-02T15:04:05.000Z"),
		Budget:    p.Budget.String(),
	}
	l.statement = statement{
		Type:          "https://in-toto.io/Statement/v1",
		PredicateType: "https://sabline.dev/receipt/v1",
		Predicate: predicate{
			Schema:        "sabline.receipt/1",
			heading:       head,
			Specification: "sabline-spec 0.13.0",
			RunParameters: runParameters{parameters: given, Confinement: unconfined(req), Profile: p.Profile},
			EffectsUsed:   map[string]int{},
			Complete:      true,
		},
	}
	receipt := &l.statement.Predicate
	if req.Confine != nil {
		receipt.RunParameters.OSPolicySHA256 = new(hexDigest(canonical(p.Budget.OSPolicy(*req.Confine))))
	}
	for _, c := range p.Ceilings {
		receipt.RunParameters.Ceilings = append(receipt.RunParameters.Ceilings, ceiling{c.Path, c.SHA256, c.Allow})
	}
	if m := p.Manifest; m != nil {
		receipt.ToolCalls = []toolCallTally{}
		receipt.ToolCeiling = &toolCeiling{Calls: m.Calls, Cost: (*cost)(m.Cost), Unit: m.Unit, ManifestSHA256: m.SHA256}
	}
	host.Event(startEvent{"start", "sabline.audit-stream/1", head, given})
	return l
}

// unconfined returns the confinement of a run for which the kernel has not been asked.
func unconfined(req *protocol.Request) protocol.Confinement {
	c := protocol.Confinement{Level: protocol.LevelNone, Reason: lang.ConfinementNotReached}
	if req.Confine == nil {
		c.Reason = lang.ConfinementNotRequested
	} else if !*req.Confine {
		c.Reason = lang.ConfinementTurnedOff
	}
	return c
}

// Confined records what came of the run's OS policy, and tells the host.
func (l *Log) Confined(c protocol.Confinement) {
	l.statement.Predicate.RunParameters.Confinement = c
	l.host.Confined(c)
}

// Confinement returns how the run is confined.
func (l *Log) Confinement() protocol.Confinement {
	return l.statement.Predicate.RunParameters.Confinement
}

// Subjects records the files that were loaded, the entry file first.
func (l *Log) Subjects(files []*load.File) {
	entry := l.req.Path
	if l.req.Name != "" {
		entry = l.req.Name
	}
	entry = path.Clean(filepath.ToSlash(entry))
	if len(files) == 0 {
		l.statement.Subject = []subject{subjectOf(entry, nil)}
		return
	}
	subjects := []subject{subjectOf(entry, files[0].Data)}
	for _, file := range files[1:] {
		name := file.ID
		if relative, err := filepath.Rel(filepath.Dir(files[0].ID), file.ID); err == nil && !file.InLibrary() {
			name = path.Join(path.Dir(entry), filepath.ToSlash(relative))
		}
		subjects = append(subjects, subjectOf(name, file.Data))
	}
	l.statement.Subject = subjects
	l.host.Event(subjectsEvent{"subjects", subjects})
}

func subjectOf(name string, data []byte) subject { return subject{name, digest{hexDigest(data)}} }

func hexDigest(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}

// canonical returns a receipt or an OS policy as canonical JSON.
func canonical(v any) json.RawMessage {
	encoded, err := protocol.Marshal(v)
	if err != nil {
		panic(err) // every value of these types can be encoded
	}
	return encoded
}

// Effect records that a builtin passed the effect check.
func (l *Log) Effect(effect, builtin string, line int32) error {
	l.statement.Predicate.EffectsUsed[effect]++
	if !l.req.Stream {
		return nil
	}
	return l.host.Event(effectEvent{"effect", effect, builtin, line})
}

// End returns the receipt of a run that ended as doc says. ran is whether the
// program got past loading and checking.
func (l *Log) End(doc *protocol.Document, ran bool) json.RawMessage {
	p := &l.statement.Predicate
	p.Exit = exitOf(doc, ran, l.refused)
	l.list(p)
	p.WallTimeMS = strconv.AppendFloat(nil, time.Since(l.started).Seconds()*1000, 'f', 1, 64)
	receipt := canonical(&l.statement)
	l.host.Event(endEvent{"end", receipt})
	return receipt
}

// The codes of the limits on time and on memory.
const (
	timeoutCode = "E610"
	memoryCode  = "E611"
)

func exitOf(doc *protocol.Document, ran, refused bool) exit {
	e := exit{Status: doc.Exit, Outcome: "failed"}
	if problems := doc.Problems(); len(problems) > 0 {
		e.Code = &problems[0].Code
	}
	switch {
	case doc.StoppedBy != nil && *doc.StoppedBy == "steps":
		e.Outcome, e.Code = "timeout", new(timeoutCode)
	case doc.StoppedBy != nil, e.Code != nil && *e.Code == memoryCode:
		e.Outcome, e.Code = "out_of_memory", new(memoryCode)
	case refused:
		e.Outcome = "refused"
	case !ran:
		e.Outcome = "did_not_compile"
	case *doc.Exit == 0:
		e.Outcome = "ok"
	}
	return e
}
