package main

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/pflag"

	"lockstep/host"
	"lockstep/internal/sys/cli"
	"lockstep/internal/sys/cmdline"
	"lockstep/internal/sys/printable"
	"lockstep/internal/vel/documents"
	"lockstep/protocol"
)

func auditCommand() cli.Command {
	return cli.Command{
		Name: "audit", Operands: "FILE",
		Summary: "Show what a program may do, without running it",
		Help: `It lists the effects, files, hosts, modules, tools and secrets in the program's
text, the budget that they come to, and what the ceilings would refuse. The exit
status is 1 if the program has problems.

Example:
  vel audit report.vel`,
		Setup: setUpAudit,
	}
}

func setUpAudit(flags *pflag.FlagSet) cli.Action {
	load := programFlags(flags)
	asJSON := flags.Bool("json", false, "write it as sabline.audit/1")
	opts := host.CheckOptions{Audit: true}
	limitFlags(flags, &opts.Limits)
	return withRuntime(flags, func(ctx context.Context, s session, operands []string) (int, error) {
		program, err := load(operands)
		if err != nil {
			return 0, err
		}
		reply, err := s.Check(ctx, program, opts)
		if err != nil {
			return 0, err
		}
		ceilings, err := s.ceilings(ctx)
		switch {
		case err != nil:
		case *asJSON:
			err = writeJSON(s.Out, documents.NewAudit(reply.Audit, ceilings))
		case len(reply.Problems) > 0:
			showProblems(s.Err, program, reply.Problems)
		default:
			err = s.showAudit(ctx, program.Entry.Path, reply, ceilings)
		}
		return min(len(reply.Problems), 1), err
	})
}

// A table is rows of a label and some text. A row with no text is left out.
type table struct{ *tabwriter.Writer }

func newTable(w io.Writer) table { return table{tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)} }

func (t table) row(label, text string) {
	if text != "" {
		fmt.Fprintf(t, "%s:\t%s\n", label, printable.Line(text))
	}
}

// list writes names, and says if the program also works one out as it runs.
func (t table) list(label string, names []string, computed bool) {
	if computed {
		names = append(slices.Clip(names), "(one worked out while running)")
	}
	t.row(label, strings.Join(names, ", "))
}

func (s session) showAudit(ctx context.Context, path string, reply *protocol.CheckReply, ceilings []protocol.Ceiling) error {
	a := reply.Audit
	out := newTable(s.Out)
	out.row("program", path)
	out.list("effects", a.Effects, false)
	out.list("reads", a.FSPaths.Read, a.FSPaths.ReadAny)
	out.list("writes", a.FSPaths.Write, a.FSPaths.WriteAny)
	out.list("hosts", a.NetHosts.Hosts, a.NetHosts.Any)
	out.list("modules", a.FFIModules, a.FFIAny)
	out.list("tools", a.Tools.Names, a.Tools.Any)
	out.list("secrets from", a.Secrets.Sources, false)
	for _, d := range a.Secrets.Declassifications {
		out.row("declassifies", fmt.Sprintf("%q, in %s at line %d", d.Reason, d.Function, d.Line))
	}
	for _, f := range a.Functions {
		out.row("function", describeFunction(f))
	}
	for _, loop := range reply.Loops {
		if loop.Verdict == "unshown" {
			out.row("loop", fmt.Sprintf("not shown to end, in %s at line %d", loop.Function, loop.Line))
		}
	}
	for _, warning := range a.Warnings {
		out.row("warning", warning)
	}
	budget := strings.TrimPrefix(a.SafeCommand, protocol.SafeCommandPrefix)
	for _, c := range ceilings {
		out.row("ceiling", describeCeiling(c))
		if c.Allow != nil {
			objection, err := s.objection(ctx, *c.Allow, budget, a.Effects)
			if err != nil {
				return err
			}
			out.row("  refuses", objection)
		}
	}
	if budget == "''" {
		budget = ""
	}
	if strings.HasPrefix(path, "-") {
		path = "./" + path
	}
	out.row("run it with", cmdline.Join("vel", "run", path, "--allow", budget))
	return out.Flush()
}

func describeFunction(f protocol.Function) string {
	text := f.Name
	if len(f.Effects) > 0 {
		text += " uses " + strings.Join(f.Effects, ", ")
	}
	if f.CanFail {
		text += " or fail"
	}
	for _, clause := range f.Requires {
		text += "; requires " + clause
	}
	for _, clause := range f.Ensures {
		text += "; ensures " + clause
	}
	return text
}

// objection says what a ceiling has against a program: the effects that it
// lacks, or else why it does not cover the program's budget, or nothing.
func (s session) objection(ctx context.Context, ceiling, budget string, effects []string) (string, error) {
	allowed, err := s.Settle(ctx, host.Query{Dir: s.dir, Budget: host.Budget{Allow: &ceiling}})
	if err != nil {
		return "", err
	}
	lacking := slices.DeleteFunc(slices.Clone(effects), func(e string) bool { return slices.Contains(allowed.Grants.Effects, e) })
	if len(lacking) > 0 {
		return "it lacks " + strings.Join(lacking, ", "), nil
	}
	asked, err := s.Settle(ctx, host.Query{Dir: s.dir, Budget: host.Budget{Allow: &budget}, Within: &ceiling})
	if err != nil {
		return "", err
	}
	return asked.Outside, nil
}
