package accepted

import (
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"lockstep/gate"
)

func TestDecisionsAtOnceLoseNothing(t *testing.T) {
	const writers = 40
	path := Path(t.TempDir(), Check)
	var group sync.WaitGroup
	for i := range writers {
		group.Go(func() {
			f := gate.Finding{Kind: gate.Difference, Case: fmt.Sprint(i), Trial: "run", Outputs: []gate.Output{{Stage: "stdout", Left: "1"}}}
			if _, err := (Decision{Reason: "known"}).Apply(path, []gate.Finding{f}); err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()
	if all, err := Read(path); len(all) != writers {
		t.Errorf("got %d entries and %v, want %d", len(all), err, writers)
	}
	if files, err := os.ReadDir(filepath.Dir(path)); len(files) != 1 {
		t.Errorf("got %v and %v, want only the one file", files, err)
	}
}
