package host

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"lockstep/protocol"
	"lockstep/runtimes"
)

func TestTheSystemCeilingBindsEveryRun(t *testing.T) {
	dir := t.TempDir()
	in := func(name string) string { return filepath.Join(dir, name) }
	for name, allow := range map[string]string{"io.json": "io", "all.json": "all"} {
		if err := os.WriteFile(in(name), fmt.Appendf(nil, `{"schema":"sabline.ceiling/1","allow":%q}`, allow), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	if err := os.Symlink("nowhere", in("dangling")); err != nil {
		t.Fatal(err)
	}
	tests := []struct{ name, system, variable, want string }{
		{"no ceiling", "absent/sabline/ceiling.json", "", "ran"},
		{"both wide", "all.json", "all.json", "ran"},
		{"the system's alone", "io.json", "", "E325 io.json"},
		{"a variable cannot widen it", "io.json", "all.json", "E325 io.json"},
		{"a variable can narrow it", "all.json", "io.json", "E325 io.json"},
		{"a named ceiling must exist", "all.json", "absent.json", "E325 absent.json"},
		{"a dangling link is broken", "dangling", "", "E325 dangling"},
		{"so is one above it", "dangling/ceiling.json", "", "E325 dangling/ceiling.json"},
		{"so is a file above it", "io.json/ceiling.json", "", "E325 io.json/ceiling.json"},
	}
	t.Chdir(dir)
	program := Program{Dir: t.TempDir(), Entry: protocol.File{Path: "main.vel", Data: []byte("fn main() { }")}}
	for _, name := range []string{runtimes.Reference, runtimes.Fast} {
		command, _ := runtimes.Command(name)
		runtime, err := Start(t.Context(), command...)
		if err != nil {
			t.Fatal(err)
		}
		defer runtime.Close()
		for _, tt := range tests {
			runtime.systemCeiling = in(tt.system)
			t.Setenv(ceilingVariable, tt.variable)
			// The run's own environment has no say in it.
			opts := Options{Budget: Budget{Allow: new("io,env")}, Env: []string{ceilingVariable + "=" + in("all.json")}}
			result, err := runtime.Run(t.Context(), program, opts)
			if err != nil {
				t.Fatal(err)
			}
			got := "ran"
			for _, e := range result.Problems {
				got = e.Code + " " + strings.TrimPrefix(e.File, dir+"/")
			}
			if got != tt.want {
				t.Errorf("%s, %s: got %s, want %s", name, tt.name, got, tt.want)
			}
		}
	}
}
