//go:build unix

package scratch

import (
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// temporary gives the test a temporary directory of its own, and runs a script there.
func temporary(t *testing.T, script string) string {
	dir := filepath.Join(t.TempDir(), `C:\Tëmp [1]`)
	if err := os.Mkdir(dir, 0o777); err != nil {
		t.Fatal(err)
	}
	t.Setenv("TMPDIR", dir)
	shell(t, dir, script)
	return dir
}

func shell(t *testing.T, dir, script string) string {
	cmd := exec.Command("/bin/sh", "-ec", script)
	cmd.Dir = dir
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", script, err, out)
	}
	return string(out)
}

func newDir(t *testing.T) *Dir {
	d, err := New()
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func TestOnlyWhatAKilledRunLeftIsCleared(t *testing.T) {
	temp := temporary(t, `
		mkdir lockstep-withoutalock lockstep-notes lockstep-withcontents lockstep-lockisalink2 lockstep-MY_OWN_FILES
		: >lockstep-notes.lock; : >lockstep-MY_OWN_FILES.lock; echo x >lockstep-withcontents.lock
		ln -s lockstep-notes.lock lockstep-lockisalink2.lock`)
	if os.Geteuid() == 0 {
		shell(t, temp, "mkdir lockstep-anotherusers; : >lockstep-anotherusers.lock; chown 65534 lockstep-anotherusers*")
	}
	live := newDir(t)
	defer live.Remove()
	want := shell(t, temp, "ls")

	killed := newDir(t)
	shell(t, killed.Path, "mkdir -p a/b; : >a/b/c; chmod 0 a/b a")
	killed.lock.Close() // as the kernel does
	newDir(t).Remove()
	if diff := cmp.Diff(want, shell(t, temp, "ls")); diff != "" {
		t.Error(diff)
	}
}

func TestRunsAtOnceKeepTheirDirectories(t *testing.T) {
	temp := temporary(t, "")
	var runs sync.WaitGroup
	for range 8 {
		runs.Go(func() {
			for range 50 {
				d, err := New()
				if err != nil {
					t.Error(err)
					return
				}
				for _, path := range []string{d.Path, d.Path + lockSuffix} {
					if _, err := os.Stat(path); err != nil {
						t.Error(err)
					}
				}
				d.Remove()
			}
		})
	}
	runs.Wait()
	if left := shell(t, temp, "ls"); left != "" {
		t.Errorf("left behind: %s", left)
	}
}

func TestAnAwkwardTemporaryDirectoryIsUsed(t *testing.T) {
	want, _ := filepath.EvalSymlinks(temporary(t, ""))
	d := newDir(t)
	defer d.Remove()
	if filepath.Dir(d.Path) != want {
		t.Errorf("%s is not in %s", d.Path, want)
	}
}

func TestEmptyFollowsNoLink(t *testing.T) {
	temp := temporary(t, "mkdir kept full; : >kept/a; ln -s kept link; ln -s ../kept full/link; chmod 0 full; : >file")
	for _, name := range []string{"link", "full", "file", "new/below"} {
		if err := Empty(filepath.Join(temp, name)); err != nil {
			t.Error(err)
		}
	}
	if got := shell(t, temp, "find link/ full/ file/ new/below/ kept/ -mindepth 1"); got != "kept/a\n" {
		t.Errorf("got %q", got)
	}
}
