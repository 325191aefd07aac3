// Package doors checks, audits and runs the programs that other programs send.
// The packages under it each carry its requests and replies by one transport.
package doors

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"lockstep/host"
	"lockstep/internal/sys/capped"
	"lockstep/internal/sys/scratch"
	"lockstep/internal/vel/documents"
	"lockstep/protocol"
)

// maxOutput is how many bytes of each of a run's two outputs are kept.
const maxOutput = 4 << 20

// A Config is all that the operator decides, and no request can loosen.
type Config struct {
	// MaxAllow must cover the budget of every run.
	MaxAllow string
	// Profile or ProfileFile, if set, is the door's profile, and stands in for MaxAllow.
	Profile     string
	ProfileFile *protocol.File
	// Limits are those of every check and run. A request may ask for less.
	Limits host.Limits
	// ImportRoot is where a program may import from, besides the standard
	// library. If it is empty, there is no such place.
	ImportRoot string
	// MaxRequest is the length in bytes of the longest request.
	MaxRequest         int
	RequireConfinement protocol.Level
	StrictConfinement  bool
	// Executor, if set, serves files.read and files.open.
	Executor func(context.Context, protocol.ToolCall) (string, error)
	Pool     host.PoolOptions
}

// A Service answers requests from a pool. It is safe for concurrent use.
type Service struct {
	Config
	// Own is what the door allows, as it was settled.
	Own *protocol.BudgetReply

	pool      *host.Pool
	dir       string       // where the paths of budgets and programs start
	root      string       // the import root, absolute
	emptyRoot *scratch.Dir // nil if there is an ImportRoot
}

// Open starts a Service whose runtimes are processes of command. It fails if
// config is such that no request could be answered.
func Open(ctx context.Context, config Config, command ...string) (s *Service, err error) {
	s = &Service{Config: config}
	if s.dir, err = os.Getwd(); err != nil {
		return nil, err
	}
	if s.root, err = s.importRoot(); err != nil {
		return nil, fmt.Errorf("the import root: %w", err)
	}
	if s.pool, err = host.NewPool(ctx, config.Pool, command...); err == nil {
		err = s.checkConfig(ctx)
	}
	if err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

// importRoot returns the absolute path of ImportRoot, or else of a new, empty directory.
func (s *Service) importRoot() (_ string, err error) {
	if s.ImportRoot == "" {
		if s.emptyRoot, err = scratch.New(); err != nil {
			return "", err
		}
		return s.emptyRoot.Path, nil
	}
	if _, err := os.ReadDir(s.ImportRoot); err != nil {
		return "", err
	}
	return filepath.Abs(s.ImportRoot)
}

// checkConfig settles what the door allows, and sees that the limits can be held.
func (s *Service) checkConfig(ctx context.Context) error {
	if err := s.settleOwn(ctx); err != nil {
		return err
	}
	_, err := s.check(ctx, &Program{Source: new("")}, host.CheckOptions{})
	return err
}

// Close waits for the requests under way, and ends the runtimes.
func (s *Service) Close() {
	if s.pool != nil {
		s.pool.Close()
	}
	if s.emptyRoot != nil {
		s.emptyRoot.Remove()
	}
}

// Check looks for problems in a program.
func (s *Service) Check(ctx context.Context, req *CheckRequest) (*documents.Check, error) {
	reply, err := s.check(ctx, &req.Program, host.CheckOptions{Strict: req.Strict})
	if err != nil {
		return nil, err
	}
	return documents.NewCheck(reply.Problems), nil
}

// Audit says what a program may do.
func (s *Service) Audit(ctx context.Context, req *Program) (*documents.Audit, error) {
	settled, err := s.pool.Settle(ctx, host.Query{Dir: s.dir})
	if err != nil {
		return nil, err
	}
	reply, err := s.check(ctx, req, host.CheckOptions{Audit: true})
	if err != nil {
		return nil, err
	}
	reply.Audit.Problems = reply.Problems
	return documents.NewAudit(reply.Audit, settled.Ceilings), nil
}

func (s *Service) check(ctx context.Context, req *Program, opts host.CheckOptions) (*protocol.CheckReply, error) {
	program, err := s.program(req)
	if err != nil {
		return nil, err
	}
	opts.Limits = s.Limits
	reply, err := s.pool.Check(ctx, program, opts)
	if err == nil {
		s.trimRoot(reply.Problems, nil)
	}
	return reply, err
}

// A RunReply is lockstep.run/1.
type RunReply struct {
	Schema string `json:"schema"`
	Status int    `json:"status"`
	Stdout string `json:"stdout"`
	Stderr string `json:"stderr"`
	// Truncated is set if either output was too long to keep whole.
	Truncated bool                `json:"truncated"`
	Problems  []protocol.Problem  `json:"problems"`
	Calls     []protocol.CallSite `json:"calls,omitempty"`
	Receipt   json.RawMessage     `json:"receipt"`
}

// Run runs a program, with no environment.
func (s *Service) Run(ctx context.Context, req *RunRequest) (*RunReply, error) {
	program, err := s.program(&req.Program)
	if err != nil {
		return nil, err
	}
	limits, err := req.limits(s.Limits)
	if err != nil {
		return nil, err
	}
	if t := req.FreezeTime; t != nil && (t.UTC().Year() < 1 || t.UTC().Year() > 9999) {
		return nil, Refuse(BadRequest, `"freeze_time" must be in the years 1 to 9999`)
	}
	budget, err := s.budget(ctx, req)
	if err != nil {
		return nil, err
	}
	stdout, stderr := capped.NewBuffer(maxOutput), capped.NewBuffer(maxOutput)
	result, err := s.pool.Run(ctx, program, host.Options{
		Budget: budget, MaxAllow: &s.MaxAllow, Limits: limits, Tool: s.Executor,
		RequireConfinement: s.RequireConfinement, StrictConfinement: s.StrictConfinement,
		Args: req.Args, Seed: req.Seed, FreezeTime: req.FreezeTime,
		Stdin: strings.NewReader(req.Stdin), Stdout: stdout, Stderr: stderr,
	})
	if err != nil {
		return nil, err
	}
	s.trimRoot(result.Problems, result.Calls)
	if p := result.Problems; len(p) > 0 && p[0].Code == "E325" {
		return nil, &Refusal{PastCeiling, p[0].Code + ": " + p[0].Message, result.Receipt}
	}
	return &RunReply{
		Schema: "lockstep.run/1", Status: result.Status, Problems: result.Problems, Calls: result.Calls, Receipt: result.Receipt,
		Stdout: stdout.String(), Stderr: stderr.String(), Truncated: stdout.Cut() || stderr.Cut(),
	}, nil
}

// program gives a program the path in the import root from which its imports start.
func (s *Service) program(p *Program) (host.Program, error) {
	name := cmp.Or(p.Name, "main.vel")
	switch {
	case p.Source == nil:
		return host.Program{}, Refuse(BadRequest, `"source" is missing`)
	case !filepath.IsLocal(name):
		return host.Program{}, Refuse(BadRequest, `"name" must be a relative path that stays inside the import root`)
	}
	entry := protocol.File{Path: filepath.Join(s.root, name), Data: []byte(*p.Source)}
	return host.Program{Dir: s.dir, Entry: entry, Name: name, ImportRoot: s.root}, nil
}

// trimRoot spells the files of problems and calls from the import root, as the caller knows them.
func (s *Service) trimRoot(problems []protocol.Problem, calls []protocol.CallSite) {
	root := s.root + string(filepath.Separator)
	for i := range calls {
		calls[i].File = strings.TrimPrefix(calls[i].File, root)
	}
	for i := range problems {
		p := &problems[i]
		p.File = strings.TrimPrefix(p.File, root)
		p.Message = strings.ReplaceAll(p.Message, root, "")
	}
}
