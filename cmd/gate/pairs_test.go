package main

import (
	"bytes"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"lockstep/gate"
	"lockstep/internal/testing/testenv"
	"lockstep/reports"
)

// awks returns the flags for gawk and mawk, at the versions whose differences
// these tests know.
func awks(t *testing.T) []string {
	testenv.Version(t, "GNU Awk 5.2.1", "gawk", "--version")
	testenv.Version(t, "mawk 1.3.4 20200120", "mawk", "-W", "version")
	return []string{"--left", "gawk -f {}", "--right", "mawk -f {}"}
}

func luas(t *testing.T) []string {
	testenv.Version(t, "Lua 5.4.4", "lua5.4", "-v")
	testenv.Version(t, "LuaJIT 2.1.0-beta3", "luajit", "-v")
	return []string{"--left", "lua5.4 {}", "--right", "luajit {}"}
}

// runRed runs the command in dir, and demands that it is red.
func runRed(t *testing.T, dir string, args ...string) {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "gate", args...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "XDG_CACHE_HOME="+t.TempDir())
	if out, err := cmd.CombinedOutput(); cmd.ProcessState.ExitCode() != gate.Red.ExitStatus() {
		t.Fatalf("gate %q: %v, want red\n%s", args, err, out)
	}
}

// judged returns the report of a red "gate check".
func judged(t *testing.T, path string, flags []string) *gate.Result {
	t.Helper()
	dir := t.TempDir()
	runRed(t, dir, append([]string{"check", "--json", "report.json", path}, flags...)...)
	result, err := reports.Read(contents(t, filepath.Join(dir, "report.json")))
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func contents(t *testing.T, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestRealPairsGetTheVerdictsTheirNamesGive(t *testing.T) {
	kinds := map[string][]gate.Kind{
		"agree": nil, "differ": {gate.Difference, gate.Breakdown}, "inconclusive": {gate.Inconclusive}, "flaky": {gate.Flaky},
	}
	for language, sides := range map[string]func(*testing.T) []string{"awk": awks, "lua": luas} {
		t.Run(language, func(t *testing.T) {
			t.Parallel()
			dir := filepath.Join(testenv.Shared(t, "pairs"), language)
			result := judged(t, dir, append(sides(t), "--timeout", "1s"))
			paths, _ := filepath.Glob(filepath.Join(dir, "*."+language))
			if result.Cases != len(paths) {
				t.Errorf("%d cases were judged, of %d", result.Cases, len(paths))
			}
			for _, path := range paths {
				name := filepath.Base(path)
				verdict, _, _ := strings.Cut(name, "-")
				want, known := kinds[verdict]
				i := slices.IndexFunc(result.Findings, func(f gate.Finding) bool { return filepath.Base(f.Case) == name })
				switch {
				case !known:
					t.Errorf("%s names no verdict", name)
				case i < 0 && want != nil:
					t.Errorf("%s has no finding", name)
				case i >= 0 && !slices.Contains(want, result.Findings[i].Kind):
					t.Errorf("%s: the finding is %s: %s", name, result.Findings[i].Kind, result.Findings[i].Summary)
				}
			}
		})
	}
}

func TestALongAwkProgramReducesToItsOwnDifference(t *testing.T) {
	flags := awks(t)
	ledger, entries := contents(t, "testdata/ledger.awk"), contents(t, "testdata/ledger.awk.stdin")
	if lines := bytes.Count(ledger, []byte("\n")); lines < 200 {
		t.Fatalf("the program has only %d lines", lines)
	}
	for name, c := range map[string]struct{ hidden, gawk, mawk string }{
		"big integer":      {`ceiling = 2^31; print "ceiling:", ceiling, "cents"`, "2147483648", "2.14748e+09"},
		"hexadecimal text": {`print "branch:", "0x1A" + 0`, "0", "26"},
		"length":           {`print "last note:", length(note)`, "4", "5"},
		"division by zero": {`print "share:", overdrawn / (overdrawn - 1)`, "(nothing)", "share: inf"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			big, small := filepath.Join(dir, "big.awk"), filepath.Join(dir, "small.awk")
			program := bytes.Replace(ledger, []byte("# MARK"), []byte(c.hidden), 1)
			if err := errors.Join(os.WriteFile(big, program, 0o666), os.WriteFile(big+".stdin", entries, 0o666)); err != nil {
				t.Fatal(err)
			}
			runRed(t, dir, slices.Concat([]string{"reduce", big, "-o", small}, flags)...)
			f := judged(t, small, flags).Findings[0]
			stdin, _ := os.ReadFile(small + ".stdin")
			t.Logf("with the input %q:\n%s", stdin, f.Program)
			if f.Lines() > 3 || len(f.Program) > 160 || strings.TrimSpace(f.Left) != c.gawk || strings.TrimSpace(f.Right) != c.mawk {
				t.Errorf("%d lines give %q and %q, want at most 3 short ones that give %q and %q", f.Lines(), f.Left, f.Right, c.gawk, c.mawk)
			}
		})
	}
}
