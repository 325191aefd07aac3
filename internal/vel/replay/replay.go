// Package replay runs again what a receipt records, and says where the new
// receipt differs. It trusts nothing in the receipt.
package replay

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"lockstep/host"
	"lockstep/internal/sys/capped"
	"lockstep/internal/sys/scratch"
	"lockstep/internal/sys/userfile"
	"lockstep/internal/vel/profile"
	"lockstep/internal/vel/receipt"
	"lockstep/internal/vel/responses"
	"lockstep/protocol"
)

// maxOutput is how many bytes of a run's output, and of its logs, are kept.
const maxOutput = 64 << 20

// A Request is a receipt, with all that a run has which a receipt leaves out.
type Request struct {
	Receipt string
	// Root is where the run was: its subjects and its relative paths start there.
	Root string
	// MaxAllow must cover the receipt's budget.
	MaxAllow string
	// The files, if any, of the input, the output wanted, and Python's responses.
	Stdin, ExpectOutput, Responses string
	// Options are the new run's, but for what the receipt records. Of a limit that
	// both have, the tighter holds.
	host.Options
}

// A Report is sabline.replay/1.
type Report struct {
	Schema         string       `json:"schema"`
	Receipt        string       `json:"receipt"`
	Refused        *string      `json:"refused"` // why nothing ran
	Differences    []Difference `json:"differences"`
	OutputCompared bool         `json:"output_compared"`
	// Exit is 0 if the run was the same, 1 if it differed and 2 if it was refused.
	Exit int `json:"exit"`

	Output   *string        `json:"output,omitzero"`
	Logs     *string        `json:"logs,omitzero"`
	Replayed jsontext.Value `json:"replayed_receipt,omitzero"`
	// Problems are what ended the new run, and Calls led to that.
	Problems []protocol.Problem  `json:"problems,omitempty"`
	Calls    []protocol.CallSite `json:"calls,omitempty"`
}

// Run replays a receipt on runtime.
func Run(ctx context.Context, runtime *host.Runtime, req Request) *Report {
	report := &Report{Schema: "sabline.replay/1", Receipt: req.Receipt}
	if err := req.run(ctx, runtime, report); err != nil {
		report.Refused, report.Exit = new(err.Error()), 2
	} else {
		report.Exit = min(len(report.Differences), 1)
	}
	return report
}

func (req *Request) run(ctx context.Context, runtime *host.Runtime, report *Report) error {
	recorded, err := receipt.Read(req.Receipt)
	if err != nil {
		return err
	}
	root, err := filepath.Abs(req.Root)
	if err != nil {
		return err
	}
	opts, err := req.options(&recorded.Predicate)
	if err != nil {
		return err
	}
	if err := holdToProfile(ctx, runtime, root, &recorded.Predicate, &opts); err != nil {
		return fmt.Errorf("the receipt names the profile %s, and its run would not fit that: %w", *recorded.Predicate.Parameters.Profile, err)
	}
	ctx = profile.Vouch(ctx)
	if err := req.admit(ctx, runtime, root, opts.Budget); err != nil {
		return err
	}
	var wanted []byte
	if req.ExpectOutput != "" {
		if wanted, err = userfile.ReadText(req.ExpectOutput, maxOutput); err != nil {
			return fmt.Errorf("cannot read %s: %w", req.ExpectOutput, errors.Unwrap(err))
		}
	}
	if req.Stdin != "" {
		stdin, err := os.Open(req.Stdin)
		if err != nil {
			return err
		}
		defer stdin.Close()
		opts.Stdin = stdin
	}
	player := new(responses.Player)
	if req.Responses != "" {
		if given := recorded.Predicate.Parameters; given.Timeout != nil || given.MaxMemoryMB != nil {
			return errors.New("--responses does not go with a receipt that has a timeout or a memory cap")
		}
		if player, err = responses.Load(req.Responses); err != nil {
			return err
		}
		opts.Python = player.Answer
	}

	private, err := scratch.New()
	if err != nil {
		return err
	}
	defer private.Remove()
	program, err := copySubjects(recorded.Subject, root, private.Path)
	if err != nil {
		return err
	}
	output, logs := capped.NewBuffer(maxOutput), capped.NewBuffer(maxOutput)
	opts.Stdout, opts.Stderr = output, logs
	result, err := runtime.Run(ctx, program, opts)
	if err != nil {
		return err
	}

	var replayed receipt.Statement
	if err := json.Unmarshal(result.Receipt, &replayed); err != nil {
		return err
	}
	report.Output, report.Logs = new(output.String()), new(logs.String())
	report.Replayed = jsontext.Value(result.Receipt)
	privatePrefix := private.Path + string(filepath.Separator)
	for _, p := range result.Problems {
		p.File = strings.TrimPrefix(p.File, privatePrefix)
		report.Problems = append(report.Problems, p)
	}
	for _, call := range result.Calls {
		call.File = strings.TrimPrefix(call.File, privatePrefix)
		report.Calls = append(report.Calls, call)
	}
	req.forgetOwnLimits(recorded.Predicate.Parameters.Given, &replayed.Predicate.Parameters.Given)
	report.compareReceipts(recorded, &replayed)
	report.compare("responses_left", 0, player.Left())
	if req.ExpectOutput != "" {
		report.OutputCompared = true
		report.compare("output", string(wanted), string(userfile.Clean([]byte(output.String()))))
		report.compare("output_too_long", false, output.Cut())
	}
	return nil
}

// admit holds the budget to MaxAllow and to the ceilings, before any subject is read.
func (req *Request) admit(ctx context.Context, runtime *host.Runtime, root string, budget host.Budget) error {
	dir, err := os.Getwd()
	if err != nil {
		return err
	}
	// The paths of MaxAllow start from where it was typed.
	allowed, err := runtime.Settle(ctx, host.Query{Dir: dir, Budget: host.Budget{Allow: &req.MaxAllow}})
	if err != nil {
		return fmt.Errorf("--max-allow: %w", err)
	}
	switch settled, err := runtime.Settle(ctx, host.Query{Dir: root, Budget: budget, Within: allowed.Canonical}); {
	case err != nil:
		return fmt.Errorf("the receipt's budget: %w", err)
	case settled.Outside != "":
		return fmt.Errorf("the receipt's budget '%s' is not within --max-allow '%s': %s", *settled.Canonical, req.MaxAllow, settled.Outside)
	case settled.Refusal != nil:
		return fmt.Errorf("%s: %s", settled.Refusal.Code, settled.Refusal.Message)
	}
	return nil
}
