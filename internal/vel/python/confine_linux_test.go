package python

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"lockstep/internal/testing/testenv"
	"lockstep/protocol"
)

// noFiles is the OS policy of a budget without fs.
var noFiles = protocol.OSPolicy{FSRead: new([]string), FSWrite: new([]string), Net: "none"}

var partial = protocol.Confinement{Level: protocol.LevelPartial, Reason: "relayed"}

func TestTheStandardLibraryWorksConfined(t *testing.T) {
	testenv.Landlock(t)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "up") }))
	defer server.Close()
	s := open(t, Config{Policy: &Policy{Run: noFiles, Modules: []string{"urllib"}}, MemoryCap: 1 << 30})
	expect(t, s, "",
		step{run(`
import decimal, email.utils, hashlib, mimetypes, secrets, ssl, threading, uuid
worker = threading.Thread(target=secrets.token_hex)
worker.start()
worker.join()
hashlib.sha256(b"").digest(), uuid.uuid1(), uuid.uuid4(), email.utils.formatdate(localtime=True)
mimetypes.guess_type("a.txt"), ssl.create_default_context()
`), "None"},
		step{eval(fmt.Sprintf("__import__('urllib.request').request.urlopen(%q).read()", server.URL)), "b'up'"},
		step{py("os", "listdir", t.TempDir()), "fail: PermissionError: ..."},
	)
}

// withoutCtypes puts first on PATH a python3 that cannot make system calls of its own.
func withoutCtypes(t *testing.T) {
	venv := t.TempDir()
	if output, err := exec.Command(testenv.Program(t, "python3"), "-m", "venv", "--without-pip", venv).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	sites, _ := filepath.Glob(filepath.Join(venv, "lib", "*", "site-packages"))
	if err := os.WriteFile(filepath.Join(sites[0], "hide.pth"), []byte("import sys; sys.modules['ctypes'] = None\n"), 0o666); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", filepath.Join(venv, "bin"))
}

func TestAPythonThatCannotConfineItself(t *testing.T) {
	testenv.Landlock(t)
	withoutCtypes(t)
	policy := Policy{Run: noFiles, Modules: []string{"math"}}
	s := open(t, Config{Policy: &policy})
	expect(t, s, "", step{py("math", "sqrt", "4"), "2.0"})
	if got := s.Lower(partial); got.Level != protocol.LevelNone || !strings.Contains(got.Reason, "ctypes") {
		t.Errorf("the run has %+v", got)
	}

	required := policy
	required.Required = true
	s = open(t, Config{Policy: &required})
	expect(t, s, "",
		step{py("math", "sqrt", "4"), "fail: confinement is required, and python3 has none: ..."},
		step{py("math", "sqrt", "4"), "fail: an earlier call lost Python: ..."},
	)
	if got := s.Lower(partial); got.Level != protocol.LevelPartial || !strings.Contains(got.Reason, "python: not used") {
		t.Errorf("the run has %+v", got)
	}
}

func TestPythonHasNoGracePastTheDeadline(t *testing.T) {
	var stdout strings.Builder
	s := open(t, Config{Stdout: &stdout})
	expect(t, s, "", step{run("import atexit, time; atexit.register(print, 'late'); atexit.register(time.sleep, 1)"), "None"})
	over, cancel := context.WithCancel(t.Context())
	cancel()
	s.Close(over)
	if stdout.Len() > 0 {
		t.Errorf("Python went on to print %q", &stdout)
	}
}
