package executor

import (
	"net"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"golang.org/x/sys/unix"

	"lockstep/protocol"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// tree makes a directory of files, each of which holds its own name, and of links
// written "NAME -> TARGET", where $ stands for the directory.
func tree(t *testing.T, entries ...string) string {
	dir, err := os.MkdirTemp("", "executor") // t.TempDir can be too long for a socket
	must(t, err)
	t.Cleanup(func() { os.RemoveAll(dir) })
	for _, entry := range entries {
		name, target, isLink := strings.Cut(entry, " -> ")
		path := filepath.Join(dir, name)
		must(t, os.MkdirAll(filepath.Dir(path), 0o777))
		if isLink {
			must(t, os.Symlink(strings.ReplaceAll(target, "$", dir), path))
		} else {
			must(t, os.WriteFile(path, []byte(name), 0o666))
		}
	}
	return dir
}

// read returns a file's text, or the reason why it is refused.
func read(t *testing.T, home, path string) string {
	a := perform(t.Context(), home, request{protocol.ReadTool, path})
	if a.Error != "" {
		return a.Error[strings.LastIndex(a.Error, `": `)+3:]
	}
	return strings.Trim(string(a.Result), `"`)
}

func TestPaths(t *testing.T) {
	dir := tree(t,
		"home/notes/a", "home/~", "home/.sshx", "home/.kube/cache", "home/venv/.env/lib", "home/key", "homely/a", "away/a",
		"home/.ssh/id", "home/.netrc", "home/.kube/config", "home/p/.env", "home/p/a.pem", "home/p/B.KEY",
		"home/.aws -> dots/aws", "home/dots/aws/credentials",
		"home/.config -> $/away/back", "away/back -> $/home/dots", "home/dots/gcloud/token", "home/dots/editor",
		"home/.docker -> dots",
		"alias -> home",
		"home/in -> notes", "home/notes/up -> ../notes/a", "home/real -> $/home/notes", "home/named -> $/alias/notes/a", "home/top -> $/home",
		"home/out -> ../away", "home/absolute -> $/away/a", "home/dangling -> $/away/none", "home/round -> ../home/notes/a",
		"home/id -> .ssh/id", "home/noid -> .ssh/none", "home/pem -> p/a.pem", "home/link.pem -> notes/a", "home/loop -> loop",
	)
	for want, paths := range map[string][]string{
		"home/notes/a": {
			"~/notes/a", "notes/a", "./notes//a", "~//notes/a", "$/home/notes/a", "$/alias/notes/a", "$/./home//notes/a",
			"notes/../notes/a", "in/a", "in/../notes/up", "real/a", "named", "top/top/notes/a",
		},
		"home/~":             {"./~", "~/~"},
		"home/.sshx":         {".sshx"},
		"home/key":           {"key"},
		"home/.kube/cache":   {".kube/cache"},
		"home/dots/editor":   {"dots/editor"},
		"home/venv/.env/lib": {"venv/.env/lib"},

		errOutside.Error(): {
			"..", "~/..", "../away/a", "../away/none", "../home/notes/a", "notes/../../away/a", "top/../away/a", "/", "$", "$/away/a",
			"$/away/none", "$/homely/a", "$/home/../away/a", "$/away/../home/notes/a", "out/a", "out/none", "absolute", "dangling", "round",
		},
		errCredential.Error(): {
			"~/.ssh/id", "~/.ssh/none", "~/.ssh", ".ssh/id/x", ".ssh/../notes/a", "notes/../.ssh/id", "$/home/.ssh/id", "top/.ssh/id",
			".netrc", ".kube/config", "p/.env", "p/a.pem", "p/a.pem/", "p/none.pem", "p/none.pem/", "p/B.KEY", "id", "noid", "pem", "link.pem",
			".aws/credentials", "dots/aws/credentials", "dots/aws/none", "dots/gcloud/token", ".docker/config.json", "dots/config.json",
		},
		"no such file or directory":             {"none", "none/../notes/a", "~root/a"},
		"not a directory":                       {"notes/a/", "notes/a/..", "named/x"},
		"it is a directory, not a regular file": {"~", ".", "notes/", "top", "$/home"},
		"too many levels of symbolic links":     {"loop"},
		"file name too long":                    {strings.Repeat("x", 300), strings.Repeat("./", maxPath)},
		"a path cannot be empty or hold a NUL":  {"", "notes/a\x00"},
	} {
		for _, path := range paths {
			if got := read(t, dir+"/alias", strings.ReplaceAll(path, "$", dir)); got != want {
				t.Errorf("%.40q gives %q, want %q", path, got, want)
			}
		}
	}
}

func TestOnlyPlainTextIsRead(t *testing.T) {
	home := tree(t, ".ssh/id", "over")
	must(t, unix.Mkfifo(home+"/fifo", 0o666))
	must(t, os.Link(home+"/.ssh/id", home+"/hard"))
	must(t, os.WriteFile(home+"/latin", []byte("caf\xe9"), 0o666))
	must(t, os.Truncate(home+"/over", maxText+1))
	socket, err := net.Listen("unix", home+"/socket")
	must(t, err)
	defer socket.Close()
	for path, want := range map[string]string{
		"fifo":   "it is a FIFO, not a regular file",
		"socket": "it is a socket, not a regular file",
		"hard":   "it has another hard link, which may be a credential or outside the home",
		"latin":  "it is not UTF-8 text",
		"over":   "it is over the limit of 4 MiB",
	} {
		if got := read(t, home, path); got != want {
			t.Errorf("%s gives %.80q, want %q", path, got, want)
		}
	}
	if got := read(t, "/dev", "null"); got != "it is a device, not a regular file" {
		t.Errorf("a device gives %q", got)
	}
}

// A directory on the path keeps changing places with a link, in mid-call too.
func TestSwapsLeadNowhereElse(t *testing.T) {
	for _, target := range []string{"$/away", ".ssh"} {
		dir := tree(t, "home/notes/a", "home/.ssh/a", "away/a", "home/link -> "+target)
		swap := func() error {
			return unix.Renameat2(unix.AT_FDCWD, dir+"/home/notes", unix.AT_FDCWD, dir+"/home/link", unix.RENAME_EXCHANGE)
		}
		must(t, swap())
		var done atomic.Bool
		var swapper sync.WaitGroup
		swapper.Go(func() {
			for !done.Load() {
				swap()
			}
		})
		for reads, refusals := 0, 0; reads < 500 || refusals < 500; {
			switch got := read(t, dir+"/home", "notes/a"); got {
			case "home/notes/a":
				reads++
			case "home/.ssh/a", "away/a":
				t.Errorf("%s was read", got)
				fallthrough
			default:
				refusals++
			}
		}
		done.Store(true)
		swapper.Wait()
	}
}
