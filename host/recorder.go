package host

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"fmt"
	"path"
	"path/filepath"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"lockstep/internal/sys/jsonspan"
	"lockstep/internal/vel/python"
	"lockstep/internal/vel/receipt"
	"lockstep/lang"
	"lockstep/protocol"
)

// A recorder follows a run's audit stream. It adds what only the host knows to
// the stream and the receipt, and writes their ends itself if the run is killed.
type recorder struct {
	opts    *Options
	req     *protocol.Request
	runtime protocol.Hello
	settled *protocol.BudgetReply
	began   time.Time

	startedAt   string // from the stream's first event, once it has come
	events      receipt.Events
	confinement protocol.Confinement
}

func newRecorder(runtime protocol.Hello, req *protocol.Request, settled *protocol.BudgetReply, opts *Options) *recorder {
	r := &recorder{opts: opts, req: req, runtime: runtime, settled: settled, began: time.Now()}
	r.confinement = protocol.Confinement{Level: protocol.LevelNone, Reason: lang.ConfinementNotReached}
	if opts.NoConfine {
		r.confinement.Reason = lang.ConfinementTurnedOff
	}
	return r
}

// addEvent takes an event from the runtime.
func (r *recorder) addEvent(event []byte) (err error) {
	field := func(name string) []byte { return bytes.Trim(jsonspan.Value(event, name), `"`) }
	switch kind := field("event"); string(kind) {
	case "effect":
	case "start":
		r.startedAt = string(field("startedAt"))
		event, err = r.withLimits(event, "run_parameters")
	case "end":
		return nil // [recorder.end] sends it, once the host has added to the receipt
	default:
		err = r.events.Add(string(kind), event)
	}
	if err == nil && r.opts.Event != nil {
		r.opts.Event(event)
	}
	return err
}

// given returns the parameters that the stream's first event has.
func (r *recorder) given() receipt.Given {
	g := receipt.Given{Seed: r.req.Seed, MaxReadBytes: *cmp.Or(r.req.MaxRead, new(int64(receipt.DefaultMaxRead)))}
	if t := r.opts.FreezeTime; t != nil {
		g.FreezeTime = new(t.UTC().Format(time.RFC3339))
	}
	if r.opts.Timeout > 0 {
		g.Timeout = new(r.opts.Timeout.Seconds())
	}
	if r.opts.MaxMemoryMB > 0 {
		g.MaxMemoryMB = &r.opts.MaxMemoryMB
	}
	return g
}

// withLimits fills in the host's limits in the parameters that are at path.
func (r *recorder) withLimits(text []byte, path ...string) (_ []byte, err error) {
	g := r.given()
	if g.Timeout != nil {
		text, err = receipt.Set(text, g.Timeout, append(path, "timeout")...)
	}
	if g.MaxMemoryMB != nil && err == nil {
		text, err = receipt.Set(text, g.MaxMemoryMB, append(path, "max_memory_mb")...)
	}
	return text, err
}

// withConfinement puts the whole run's level and reason in a receipt.
func (r *recorder) withConfinement(text []byte) ([]byte, error) {
	text, err := receipt.Set(text, r.confinement.Level, "predicate", "run_parameters", "confinement")
	if err != nil {
		return nil, err
	}
	return receipt.Set(text, r.confinement.Reason, "predicate", "run_parameters", "confinement_reason")
}

// complete gives result the receipt that the runtime wrote.
func (r *recorder) complete(result *Result, text []byte, stop *receipt.Stop) (err error) {
	result.Confinement = r.confinement
	if !r.req.Stream {
		return nil
	}
	text, err = r.withLimits(text, "predicate", "run_parameters")
	if err == nil && stop != nil {
		text, err = receipt.Set(text, stop, "predicate", "stop")
	}
	if err == nil && python.IsCounted(r.confinement) {
		text, err = r.withConfinement(text)
	}
	// With the executor's tools alone a runtime writes null, where Sabline's schema wants a digest.
	manifestDigest := []string{"predicate", "tool_ceiling", "manifest_sha256"}
	if err == nil && r.req.Executor && string(jsonspan.Value(text, manifestDigest...)) == "null" {
		text, err = receipt.Set(text, digest(nil), manifestDigest...)
	}
	if err != nil {
		return fmt.Errorf("the runtime's receipt: %w", err)
	}
	return r.end(result, text)
}

// completeKilled gives result the receipt of a run that was killed.
func (r *recorder) completeKilled(result *Result, end ending, stop *receipt.Stop) error {
	result.Confinement = r.confinement
	if !r.req.Stream {
		return nil
	}
	s, err := r.statement()
	if err != nil {
		return err
	}
	p := &s.Predicate
	p.Exit = receipt.Exit{Status: &end.status, Outcome: end.outcome, Code: &end.why.Code}
	p.Stop = stop
	if r.startedAt == "" {
		err = r.emit(struct {
			Event      string           `json:"event"`
			Schema     string           `json:"schema"`
			Producer   receipt.Producer `json:"producer"`
			StartedAt  string           `json:"startedAt"`
			Budget     string           `json:"budget"`
			Parameters receipt.Given    `json:"run_parameters"`
		}{"start", receipt.StreamSchema, p.Producer, p.StartedAt, p.Budget, p.Parameters.Given})
	}
	text, marshalErr := protocol.Marshal(s)
	return cmp.Or(err, marshalErr, r.end(result, text))
}

// statement returns a receipt of all that is known without the runtime's own.
func (r *recorder) statement() (*receipt.Statement, error) {
	parameters := receipt.Parameters{Given: r.given(), Confinement: r.confinement, Profile: r.settled.Profile}
	for _, c := range r.settled.Ceilings {
		parameters.Ceilings = append(parameters.Ceilings, receipt.Ceiling{Path: c.Path, SHA256: c.SHA256, Allow: c.Allow})
	}
	if policy := r.settled.OSPolicy; policy != nil {
		policy.Enforced = !r.opts.NoConfine
		text, err := protocol.Marshal(policy)
		if err != nil {
			return nil, err
		}
		parameters.OSPolicySHA256 = new(digest(text))
	}
	entry := receipt.Subject{
		Name:   cmp.Or(r.req.Name, path.Clean(filepath.ToSlash(r.req.Path))),
		Digest: receipt.Digest{SHA256: digest(r.req.Sources[0].Data)},
	}
	s := &receipt.Statement{
		Type: receipt.StatementType, PredicateType: receipt.PredicateType, Subject: []receipt.Subject{entry},
		Predicate: receipt.Predicate{
			Schema: receipt.Schema, Specification: receipt.Specification,
			Producer:   receipt.Producer{Name: r.runtime.Name, URI: protocol.ProducerURI, Version: r.runtime.Version},
			StartedAt:  cmp.Or(r.startedAt, r.began.UTC().Format("2006-01-02T15:04:05.000Z")),
			WallTimeMS: fmt.Appendf(nil, "%.1f", time.Since(r.began).Seconds()*1000),
			Budget:     *r.settled.Canonical, Parameters: parameters,
		},
	}
	return s, r.events.Fill(s)
}

func digest(data []byte) string { return fmt.Sprintf("%x", sha256.Sum256(data)) }

// end ends the stream with the receipt, and hands that over.
func (r *recorder) end(result *Result, text []byte) error {
	if !r.opts.NoReceipt {
		result.Receipt = text
	}
	return r.emit(struct {
		Event   string         `json:"event"`
		Receipt jsontext.Value `json:"receipt"`
	}{"end", text})
}

// emit adds an event of the host's to the stream.
func (r *recorder) emit(event any) error {
	if r.opts.Event == nil {
		return nil
	}
	text, err := protocol.Marshal(event)
	if err == nil {
		r.opts.Event(text)
	}
	return err
}
