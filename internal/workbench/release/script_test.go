package release

import (
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"lockstep/internal/testing/testenv"
	"lockstep/protocol"
)

// The script is tried on the real protocol.go's version line, and a command that
// builds at once.
func TestTheReleaseScript(t *testing.T) {
	testenv.Program(t, "go")
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	t.Setenv("RELEASE_TARGETS", runtime.GOOS+"/"+runtime.GOARCH)
	c := copied{t, t.TempDir()}
	read := func(path ...string) string {
		data, err := os.ReadFile(filepath.Join(path...))
		c.must(err)
		return string(data)
	}
	for name, text := range map[string]string{
		"scripts/release":      read(testenv.Root(t), "scripts/release"),
		"protocol/protocol.go": read(testenv.Root(t), "protocol/protocol.go"),
		"cmd/gate/main.go":     `package main; func main() { print("committed") }`,
		"go.mod":               "module lockstep",
		"LICENSE":              "", "README.md": "", "GATE.md": "", "CONTRIBUTING.md": "", "docs/gate/releasing.md": "", "scripts/systemd/unit": "",
	} {
		c.must(os.MkdirAll(filepath.Join(c.dir, filepath.Dir(name)), 0o777))
		c.must(os.WriteFile(filepath.Join(c.dir, name), []byte(text), 0o666))
	}
	c.git("init")
	c.commit("Begin")
	says := func(line string, ok bool, want string) {
		t.Helper()
		cmd := exec.Command(testenv.Program(t, "sh"), "-c", line)
		cmd.Dir = c.dir
		if out, err := cmd.CombinedOutput(); (err == nil) != ok || !strings.Contains(string(out), want) {
			t.Fatalf("%s: %v, and no %q in:\n%s", line, err, want, out)
		}
	}

	name := fmt.Sprintf("lockstep-%s-%s-%s", protocol.Release, runtime.GOOS, runtime.GOARCH)
	says("sh scripts/release --verify v0", false, "the binaries would report "+protocol.Release)
	says("RELEASE_TARGETS=linux sh scripts/release", false, `no target "linux"`)
	says("sh scripts/release v"+protocol.Release, true, name)
	sums := fmt.Sprintf("%x  %s.tar.gz\n", sha256.Sum256([]byte(read(c.dir, "dist", name+".tar.gz"))), name)
	if got := read(c.dir, "dist/SHA256SUMS"); got != sums {
		t.Errorf("SHA256SUMS is %q, want %q", got, sums)
	}
	says("tar -xzf dist/*.tar.gz && "+name+"/gate", true, "committed")
	says("test -e "+name+"/systemd/unit", runtime.GOOS == "linux", "")
	says("sh scripts/release", false, "dist is in the way")
	says("RELEASE_OUT=again sh scripts/release", true, sums)
	c.replace("cmd/gate/main.go", "committed", "changed")
	says("RELEASE_OUT=dirty sh scripts/release", false, "commit these first")
}
