package accepted

import (
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

func TestEachKindOfLockHasOneHolderAndLeavesNoFile(t *testing.T) {
	for name, take := range map[string]func(string) (func(), error){"lock": lock, "lockBeside": lockBeside} {
		dir := t.TempDir()
		var holders atomic.Int32
		var all sync.WaitGroup
		for range 8 {
			all.Go(func() {
				unlock, err := take(filepath.Join(dir, "check.toml"))
				if err != nil {
					t.Error(err)
					return
				}
				defer unlock()
				if holders.Add(1) > 1 {
					t.Errorf("%s has two holders", name)
				}
				time.Sleep(time.Millisecond)
				holders.Add(-1)
			})
		}
		all.Wait()
		if left, _ := os.ReadDir(dir); len(left) > 0 {
			t.Errorf("%s left %v", name, left)
		}
	}
}
