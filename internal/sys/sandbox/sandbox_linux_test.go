package sandbox_test

import (
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	ll "github.com/landlock-lsm/go-landlock/landlock/syscall"

	"lockstep/internal/sys/sandbox"
	"lockstep/internal/testing/testenv"
)

// TestMain is also the program that dials, given "dial NETWORK ADDRESS".
func TestMain(m *testing.M) {
	if len(os.Args) != 4 || os.Args[1] != "dial" {
		os.Exit(m.Run())
	}
	if _, err := net.Dial(os.Args[2], os.Args[3]); err != nil {
		fmt.Println(err)
		os.Exit(1)
	}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func open(t testing.TB, writable ...string) *sandbox.Sandbox {
	testenv.Landlock(t)
	s, err := sandbox.New(writable...)
	must(t, err)
	t.Cleanup(s.Close)
	return s
}

// run runs a command in dir, and returns an error with its output if it fails.
func run(s *sandbox.Sandbox, dir string, command ...string) error {
	var output strings.Builder
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Dir = dir
	cmd.Stdout, cmd.Stderr = &output, &output
	err := s.Start(cmd)
	if err == nil {
		err = cmd.Wait()
	}
	if err != nil {
		return fmt.Errorf("%w: %s", err, &output)
	}
	return nil
}

func TestAProgramWritesOnlyInside(t *testing.T) {
	for script, allowed := range map[string]bool{
		"cat ../out/file":                                  true,
		"echo x > /dev/null; echo x > /dev/stdout":         true,
		"echo x > file; mkdir d; mv file d; rm -r d":       true,
		"echo : > p; chmod +x p; ./p; ln -s p l; mkfifo f": true,
		"echo x > ../out/new":                              false,
		"echo x >> ../out/file":                            false,
		"sh -c 'echo x > ../out/file'":                     false,
		"truncate -s 0 ../out/file":                        false,
		"rm ../out/file":                                   false,
		"mkdir ../out/new":                                 false,
		"mv ../out/file .":                                 false,
		"ln ../out/file link; echo x > link":               false,
		"ln -s ../out/file link; echo x > link":            false,
	} {
		for _, confined := range []bool{true, false} {
			root := t.TempDir()
			must(t, run(nil, root, "sh", "-ec", "mkdir in out; echo kept > out/file"))
			inside := filepath.Join(root, "in")
			var s *sandbox.Sandbox
			if confined {
				s = open(t, inside)
			}
			if err := run(s, inside, "sh", "-ec", script); (err == nil) != (allowed || !confined) {
				t.Errorf("%s, with confined %t, gave %v", script, confined, err)
			}
			if confined && run(nil, root, "sh", "-c", `[ "$(ls out; cat out/file)" = "$(echo file; echo kept)" ]`) != nil {
				t.Errorf("%s changed what is outside", script)
			}
		}
	}
}

func TestAProgramReachesNoServer(t *testing.T) {
	dir := t.TempDir()
	s := open(t, dir)
	for _, server := range [][2]string{
		{"tcp", "127.0.0.1:0"}, {"udp", "127.0.0.1:0"},
		{"unix", dir + "/s"}, {"unixgram", dir + "/g"}, {"unix", "@" + dir},
	} {
		network := server[0]
		address := listen(t, network, server[1])
		must(t, run(nil, "", os.Args[0], "dial", network, address))
		if err := run(s, "", os.Args[0], "dial", network, address); !strings.Contains(fmt.Sprint(err), "operation not permitted") {
			t.Errorf("dialling %s %s gave %v", network, address, err)
		}
	}
}

// listen starts a server that lasts as long as the test, and returns its address.
func listen(t *testing.T, network, address string) string {
	if network == "udp" || network == "unixgram" {
		conn, err := net.ListenPacket(network, address)
		must(t, err)
		t.Cleanup(func() { conn.Close() })
		return conn.LocalAddr().String()
	}
	listener, err := net.Listen(network, address)
	must(t, err)
	t.Cleanup(func() { listener.Close() })
	return listener.Addr().String()
}

func TestAProgramSignalsOnlyItsOwn(t *testing.T) {
	abi, _ := ll.LandlockGetABIVersion()
	testenv.Need(t, "Landlock 7 or later", abi >= 7)
	s := open(t)
	must(t, run(s, "", "sh", "-c", "sleep 60 & kill $!"))
	// Signal 0 only asks whether one could be sent. This tries each thread of the test.
	must(t, run(s, "", "sh", "-ec", `cd /proc/$PPID/task; for id in *; do if kill -0 $id; then exit 1; fi; done`))
}

func TestTheCallerKeepsItsRights(t *testing.T) {
	s := open(t)
	dir := t.TempDir()
	var workers sync.WaitGroup
	for i := range 32 {
		workers.Go(func() {
			name := fmt.Sprint(dir, "/", i)
			if run(s, "", "touch", name) == nil {
				t.Error("a program wrote outside")
			}
			if err := errors.Join(os.WriteFile(name, nil, 0o666), run(nil, "", "rm", name)); err != nil {
				t.Error(err)
			}
		})
	}
	workers.Wait()
}

func TestErrors(t *testing.T) {
	s := open(t)
	must(t, sandbox.Available())
	if _, err := sandbox.New(t.TempDir() + "/absent"); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a writable path that is absent gave %v", err)
	}
	if err := run(s, "", t.TempDir()+"/absent"); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a program that is absent gave %v", err)
	}
	s.Close()
	if run(s, "", "true") == nil {
		t.Error("a closed sandbox started a program")
	}
}

func BenchmarkRun(b *testing.B) {
	dir := b.TempDir()
	for name, s := range map[string]*sandbox.Sandbox{"unconfined": nil, "one sandbox": open(b, dir)} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				must(b, run(s, dir, "/bin/true"))
			}
		})
	}
	b.Run("a sandbox each", func(b *testing.B) {
		for b.Loop() {
			s, err := sandbox.New(dir)
			must(b, err)
			must(b, run(s, dir, "/bin/true"))
			s.Close()
		}
	})
}
