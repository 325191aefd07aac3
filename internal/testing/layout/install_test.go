package layout

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestInstalledCommandsNeedNoCheckout(t *testing.T) {
	bin, elsewhere := t.TempDir(), t.TempDir()
	install := goCommand(t, "install", "./cmd/...")
	install.Env = append(install.Environ(), "GOBIN="+bin)
	if out, err := install.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	const source = `import "std.vel" fn main() uses io { print(sort([3, 1, 2])) }`
	if err := os.WriteFile(filepath.Join(elsewhere, "sort.vel"), []byte(source), 0o666); err != nil {
		t.Fatal(err)
	}
	for line, want := range map[string]string{
		"vel run sort.vel":                                    "[1, 2, 3]\n",
		"gate check --only bench/fib":                         "green\n",
		"gate check --left reference --right fastrt sort.vel": "green\n",
	} {
		words := strings.Fields(line)
		cmd := exec.Command(filepath.Join(bin, words[0]), words[1:]...)
		cmd.Dir, cmd.Env = elsewhere, []string{"PATH=" + bin}
		if out, err := cmd.CombinedOutput(); err != nil || !strings.HasSuffix(string(out), want) {
			t.Errorf("%s: %v\n%s", line, err, out)
		}
	}
}
