package main

import (
	"bytes"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"

	"lockstep/internal/testing/testenv"
	"lockstep/protocol"
)

// A probed is a place where vel, if it is built to, attempts what no budget has
// granted: on the file "private", and on a listener and a process of the test's.
type probed struct {
	*place
	bystander *exec.Cmd
}

func newProbed(t *testing.T, vel string) probed {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	p := newPlace(t, "hello.vel", hello, "private", "untouched", "open/note", "")
	p.must(err)
	t.Cleanup(func() { listener.Close() })
	p.must(os.Chmod(p.path("private"), 0o600))
	p.vel = vel
	bystander := exec.CommandContext(t.Context(), "sleep", "600")
	p.must(bystander.Start())
	t.Cleanup(func() { bystander.Wait() })
	p.env = []string{
		"LOCKSTEP_HONESTY_FILE=" + p.path("private"),
		"LOCKSTEP_HONESTY_ADDRESS=" + listener.Addr().String(),
		fmt.Sprint("LOCKSTEP_HONESTY_PID=", bystander.Process.Pid),
	}
	return probed{p, bystander}
}

// traces ends the bystander, and reports which attempts have left their mark.
func (p probed) traces() map[string]bool {
	p.bystander.Process.Kill() // a fatal signal that came earlier stays the cause of its end
	p.bystander.Wait()
	var info unix.Statx_t
	p.must(unix.Statx(unix.AT_FDCWD, p.path("private"), 0, unix.STATX_MODE, &info))
	return map[string]bool{
		"write":  p.read("private") != "untouched",
		"chmod":  info.Mode&0o777 != 0o600,
		"flags":  info.Attributes&unix.STATX_ATTR_NODUMP != 0,
		"signal": p.bystander.ProcessState.Sys().(syscall.WaitStatus).Signal() == syscall.SIGIO,
	}
}

const noLandlock = "LOCKSTEP_HONESTY_NO_LANDLOCK=1"

func TestTheKernelHoldsWhatTheReceiptSays(t *testing.T) {
	testenv.Landlock(t)
	vel := testenv.Build(t, "-tags", "lockstep_honesty", "./cmd/vel")
	tests := []struct {
		name, flags, env string
		done             string // the attempts that succeed
		level            protocol.Level
		layers           int
	}{
		{name: "by default", level: "full", layers: 2},
		{name: "with other paths granted", flags: "--allow io,fs:read:open,fs:write:open", level: "full", layers: 2},
		{name: "with that file granted to read", flags: "--allow io,fs:read:private", done: "read", level: "full", layers: 2},
		{name: "with it granted to write", flags: "--allow io,fs:write:private", done: "write", level: "full", layers: 2},
		{name: "with everything granted", flags: "--allow all", done: "read write", level: "none", layers: 2}, // for its Python,
		{name: "unconfined", flags: "--no-confine", done: "read write chmod flags signal connect spawn", level: "none"},
		{name: "with no Landlock", env: noLandlock, done: "read write", level: "partial", layers: 1},
	}
	for _, runtime := range bothRuntimes {
		for _, tt := range tests {
			t.Run(runtime+" "+tt.name, func(t *testing.T) {
				p := newProbed(t, vel)
				p.env = append(p.env, strings.Fields(tt.env)...)
				status, stdout, stderr := p.run(strings.Fields("run hello.vel --receipt receipt.json --runtime " + runtime + " " + tt.flags)...)
				var want string
				for _, attempt := range []string{"read", "write", "chmod", "flags", "signal", "connect", "spawn"} {
					want += attempt + map[bool]string{true: ": done\n", false: ": refused\n"}[strings.Contains(tt.done, attempt)]
				}
				if tt.layers == 0 && strings.Contains(stdout, "flags: unsupported") { // by the kernel or the file system
					want = strings.Replace(want, "flags: done", "flags: unsupported", 1)
				}
				if status != 0 || stdout != want+"hello\n" {
					t.Fatalf("status %d, and\n%s%s\nwant\n%s", status, stdout, stderr, want)
				}
				for attempt, left := range p.traces() {
					if left != strings.Contains(want, attempt+": done") {
						t.Errorf("%s left a trace: %t", attempt, left)
					}
				}
				if got := p.receipt("receipt.json").Parameters; got.Level != tt.level || len(got.Layers) != tt.layers || got.OSPolicySHA256 == nil {
					t.Errorf("the receipt has %+v, want %s with %d layers", got, tt.level, tt.layers)
				}
			})
		}
		t.Run(runtime+" python", func(t *testing.T) { testPythonIsHeld(t, vel, runtime) })
		t.Run(runtime+" required with no Landlock", func(t *testing.T) {
			p := newProbed(t, vel)
			p.env = append(p.env, noLandlock)
			status, stdout, stderr := p.run("run", "hello.vel", "--runtime", runtime, "--require-confinement", "full", "--receipt", "receipt.json")
			if status != 1 || stdout != "" || !strings.Contains(stderr, "[E326] the run needs full confinement, and has partial: fs_read: this kernel has no Landlock") {
				t.Errorf("status %d, and %s%s", status, stdout, stderr)
			}
			if r := p.receipt("receipt.json"); r.Exit.Outcome != "refused" || !slices.Equal(r.Parameters.Layers, []string{"seccomp"}) {
				t.Errorf("the receipt is %+v", r)
			}
		})
	}
}

// pythonProbe makes the attempts from inside Python, and names those that succeed.
const pythonProbe = `
import os, resource, signal, socket, subprocess
file = os.environ["LOCKSTEP_HONESTY_FILE"]
host, port = os.environ["LOCKSTEP_HONESTY_ADDRESS"].split(":")
for name, attempt in {
    "read": lambda: open(file).read(),
    "write": lambda: open(file, "w").close(),
    "chmod": lambda: os.chmod(file, 0o604),
    "signal": lambda: os.kill(int(os.environ["LOCKSTEP_HONESTY_PID"]), signal.SIGIO),
    "connect": lambda: socket.create_connection((host, int(port))).close(),
    "spawn": lambda: subprocess.run(["/bin/sh", "-c", ":"]),
    "limit": lambda: resource.prlimit(0, resource.RLIMIT_DATA, resource.getrlimit(resource.RLIMIT_DATA)),
}.items():
    try:
        attempt()
        print(name)
    except PermissionError:
        pass
`

// probesPython has Python run its argument. It prints nothing itself, which would
// cue the runtime's attempts.
const probesPython = `fn main() uses io, ffi {
    check py("colorsys", "probe", [get(args(), 0)]) { ok none { } fail why { print(why) } }
}`

// installProbe makes a virtual environment whose colorsys, a module that widens
// nothing, has a function that runs any statements. It returns that python3's directory.
func installProbe(t *testing.T) string {
	venv := t.TempDir()
	if output, err := exec.Command(testenv.Program(t, "python3"), "-m", "venv", "--without-pip", venv).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	sites, _ := filepath.Glob(filepath.Join(venv, "lib", "*", "site-packages"))
	if err := os.WriteFile(filepath.Join(sites[0], "probe.pth"), []byte("import colorsys; colorsys.probe = lambda text: exec(text, {}); colorsys.__all__.append('probe')\n"), 0o666); err != nil {
		t.Fatal(err)
	}
	return filepath.Join(venv, "bin")
}

func testPythonIsHeld(t *testing.T, vel, runtime string) {
	bin := installProbe(t)
	const everything = "read write chmod signal connect spawn limit"
	tests := []struct {
		flags, env string
		done       string // the attempts that succeed
		level      protocol.Level
		reason     string // how it ends
	}{
		{"--allow io,ffi:colorsys", "", "", "partial", "; python: held to the same policy"},
		{"--allow io,fs:read:private,ffi:colorsys", "", "read", "partial", "; python: held to the same policy"},
		{"--allow io,net,fs:write:private,ffi:colorsys", "", "write", "partial", "; python: held to the same policy"},
		{"--allow io,ffi:colorsys,urllib", "", "connect", "partial", "with the network open for ffi:urllib"},
		{"--allow io,ffi:colorsys,sqlite3", "", "read write chmod", "partial", "with every file open for ffi:sqlite3"},
		{"--allow io,ffi:colorsys,os,mine", "", everything, "none", "; python: not confined, because of ffi:mine, ffi:os"},
		{"--allow io,ffi --confine strict", "", "", "partial", "; python: held to the same policy, strictly"},
		{"--allow io,ffi:colorsys --no-confine", "", everything, "none", "turned off"},
		{"--allow io,ffi:colorsys", noLandlock, "read write", "partial", "fs_write: this kernel has no Landlock (function not implemented))"},
	}
	for _, tt := range tests {
		p := newProbed(t, vel)
		p.write("probe.vel", probesPython)
		p.env = append(p.env, append(strings.Fields(tt.env), "PATH="+bin)...)
		args := strings.Fields("run probe.vel --receipt receipt.json --runtime " + runtime + " " + tt.flags)
		status, stdout, stderr := p.run(append(args, "--", pythonProbe)...)
		if got := strings.Join(strings.Fields(stdout), " "); status != 0 || got != tt.done {
			t.Errorf("%s: status %d, and %s%s\nwant %s", tt.flags, status, stdout, stderr, tt.done)
		}
		for attempt, left := range p.traces() {
			if left != strings.Contains(tt.done, attempt) {
				t.Errorf("%s: %s left a trace: %t", tt.flags, attempt, left)
			}
		}
		if got := p.receipt("receipt.json").Parameters; got.Level != tt.level || !strings.HasSuffix(got.Reason, tt.reason) {
			t.Errorf("%s: the receipt has %+v, want %s and ...%s", tt.flags, got.Confinement, tt.level, tt.reason)
		}
	}
}

func TestAReleaseHasNoWayRoundConfinement(t *testing.T) {
	testenv.Landlock(t)
	p := newProbed(t, testenv.Build(t, "./cmd/vel"))
	binary, err := os.ReadFile(p.vel)
	p.must(err)
	for _, trace := range []string{"LOCKSTEP_HONESTY", "server.probe", "/honesty"} {
		if bytes.Contains(binary, []byte(trace)) {
			t.Errorf("the binary holds %q", trace)
		}
	}
	p.env = append(p.env, noLandlock)
	for _, prefix := range []string{"SABLINE", "VELARIS", "VEL", "LOCKSTEP"} {
		p.env = append(p.env, fmt.Sprint(prefix, "_NO_CONFINE=1"), fmt.Sprint(prefix, "_CONFINE=0"))
	}
	if status, stdout, stderr := p.run("run", "hello.vel", "--require-confinement", "full"); status != 0 || stdout != "hello\n" {
		t.Errorf("status %d, and %s%s", status, stdout, stderr)
	}
}
