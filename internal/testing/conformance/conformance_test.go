// Package conformance runs the Sabline project's public cases, from where they
// lie beside the checkout, through the host and each runtime.
package conformance

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"lockstep/host"
	"lockstep/internal/testing/testenv"
	"lockstep/protocol"
	"lockstep/runtimes"
)

func TestMain(m *testing.M) {
	runtimes.ServeIfChild()
	os.Exit(m.Run())
}

// withdrawn assumes a default budget that the language no longer has.
const withdrawn = "L1-budget-deny-from-all-seven"

// A trial is one case, put to one runtime in a directory of its own.
type trial struct {
	*testing.T `json:"-"`
	runtime    *host.Runtime
	dir        string

	ID       string         `json:"id"`
	Kind     string         `json:"kind"`
	Requires []string       `json:"requires"`
	Input    jsontext.Value `json:"input"`
	Expect   jsontext.Value `json:"expect"`
}

func TestConformance(t *testing.T) {
	cases, err := os.ReadFile(testenv.Shared(t, "conformance/cases.jsonl"))
	if err != nil {
		t.Fatal(err)
	}
	t.Setenv("SABLINE_CEILING", "")
	kinds := map[string]func(*trial){"budget": (*trial).budget, "audit": (*trial).audit, "run": (*trial).run}
	for _, name := range []string{runtimes.Reference, runtimes.Fast} {
		runtime := start(t, name)
		ran := 0
		for line := range bytes.Lines(cases) {
			c := &trial{T: t, runtime: runtime}
			c.decode(line, c)
			if c.ID == withdrawn {
				continue
			}
			ran++
			t.Run(name+"/"+c.ID, func(t *testing.T) {
				c.T = t
				c.dir, err = filepath.EvalSymlinks(t.TempDir())
				c.must(err)
				kinds[c.Kind](c)
			})
		}
		if ran == 0 {
			t.Error("there are no cases")
		}
	}
}

func start(t *testing.T, name string) *host.Runtime {
	command, err := runtimes.Command(name)
	if err != nil {
		t.Fatal(err)
	}
	runtime, err := host.Start(t.Context(), command...)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { runtime.Close() })
	return runtime
}

func (c *trial) must(err error) {
	c.Helper()
	if err != nil {
		c.Fatal(err)
	}
}

func (c *trial) decode(text []byte, v any) { c.must(json.Unmarshal(text, v)) }

func (c *trial) write(name, text string) {
	path := filepath.Join(c.dir, name)
	c.must(os.MkdirAll(filepath.Dir(path), 0o777))
	c.must(os.WriteFile(path, []byte(text), 0o666))
}

// same fails unless got and want are one JSON value.
func (c *trial) same(what string, got, want any) {
	c.Helper()
	g, err := protocol.Marshal(got)
	c.must(err)
	w, err := protocol.Marshal(want)
	c.must(err)
	if !bytes.Equal(g, w) {
		c.Errorf("%s:\n got %s\nwant %s", what, g, w)
	}
}

func (c *trial) settle(allow *string, deny string) (*protocol.BudgetReply, error) {
	return c.runtime.Settle(c.Context(), host.Query{Dir: c.dir, Budget: host.Budget{Allow: allow, Deny: deny}})
}

func (c *trial) budget() {
	var input struct {
		Allow *string `json:"allow"`
		Deny  string  `json:"deny"`
	}
	var expect struct {
		Valid  bool             `json:"valid"`
		Grants *protocol.Grants `json:"grants"`
	}
	c.decode(c.Input, &input)
	c.decode(c.Expect, &expect)
	reply, err := c.settle(input.Allow, input.Deny)
	if !expect.Valid {
		if _, ok := errors.AsType[*host.BudgetError](err); !ok {
			c.Errorf("got %v, want a BudgetError", err)
		}
		return
	}
	c.must(err)
	if expect.Grants.FS != nil {
		// The directory is new and holds no links, so to resolve a path is to clean it.
		for _, grant := range *expect.Grants.FS {
			if path := grant.Path; path != nil && filepath.IsAbs(*path) {
				*path = filepath.Clean(*path)
			} else if path != nil {
				*path = filepath.Join(c.dir, *path)
			}
		}
	}
	c.same("the grants", unordered(reply.Grants), unordered(expect.Grants))
}

func unordered(g *protocol.Grants) *protocol.Grants {
	sortScope(g.FFI)
	sortScope(g.FS)
	sortScope(g.Net)
	return g
}

func sortScope[T any](scope *protocol.Scope[T]) {
	if scope != nil {
		slices.SortFunc(*scope, func(a, b T) int {
			x, _ := protocol.Marshal(a)
			y, _ := protocol.Marshal(b)
			return bytes.Compare(x, y)
		})
	}
}

func (c *trial) audit() {
	var input struct {
		Files map[string]string `json:"files"`
		Entry string            `json:"entry"`
	}
	var expect struct {
		protocol.Audit
		ProblemsInclude []string `json:"problems_include"`
	}
	c.decode(c.Input, &input)
	c.decode(c.Expect, &expect)
	for name, text := range input.Files {
		c.write(name, text)
	}
	program := host.Program{Dir: c.dir, Entry: protocol.File{Path: input.Entry, Data: []byte(input.Files[input.Entry])}}
	reply, err := c.runtime.Check(c.Context(), program, host.CheckOptions{Audit: true})
	c.must(err)
	got := reply.Audit

	c.same("the schema", got.Schema, "sabline.audit/1")
	c.same("ok", got.OK, expect.OK)
	needed, err := c.settle(new(strings.TrimPrefix(got.SafeCommand, protocol.SafeCommandPrefix)), "")
	c.must(err)
	c.same("the effects of safe_command", needed.Grants.Effects, got.Effects)
	for _, code := range expect.ProblemsInclude {
		if !slices.ContainsFunc(got.Problems, func(p protocol.Problem) bool { return p.Code == code }) {
			c.Errorf("no %s in %v", code, got.Problems)
		}
	}
	if expect.OK {
		c.same("the audit", compared(*got, expect.Secrets != nil), compared(expect.Audit, true))
	}
}

// compared returns the fields of an audit that a case gives.
func compared(a protocol.Audit, withSecrets bool) protocol.Audit {
	kept := protocol.Audit{
		Effects: a.Effects, FFIModules: a.FFIModules, FFIAny: a.FFIAny,
		FSPaths: a.FSPaths, NetHosts: a.NetHosts, SafeCommand: a.SafeCommand,
	}
	if withSecrets {
		kept.Secrets = a.Secrets
	}
	for _, f := range a.Functions {
		kept.Functions = append(kept.Functions, protocol.Function{Name: f.Name, Effects: f.Effects, CanFail: f.CanFail})
	}
	return kept
}
