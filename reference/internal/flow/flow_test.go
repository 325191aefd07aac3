package flow

import (
	"maps"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"

	"lockstep/internal/testing/testenv"
	"lockstep/reference/internal/types"
)

// held is the set of values that variables may hold at a point. It is nil at a
// point that cannot be reached.
type held map[Bind]bool

// follow is the definition that the summaries must match: it carries every
// possible value along path, and repeats a loop until nothing new arrives.
func follow(path Path, in held, conflict func(Read)) held {
	now := maps.Clone(in)
	for _, step := range path {
		if now == nil {
			break
		}
		switch step := step.(type) {
		case Bind:
			maps.DeleteFunc(now, func(b Bind, _ bool) bool { return b.Name == step.Name })
			now[step] = true
		case Read:
			for b := range now {
				if b.Name == step.Name && b.Type != step.Type {
					conflict(step)
				}
			}
		case Either:
			a, b := follow(step.A, now, conflict), follow(step.B, now, conflict)
			now = b
			if a != nil {
				now = a
				maps.Copy(now, b)
			}
		case Repeat:
			for before := -1; before != len(now); {
				before = len(now)
				maps.Copy(now, follow(step.Turn, now, conflict))
			}
		case Leave:
			now = nil
		}
	}
	return now
}

func drawPath(t *rapid.T, depth int) (path Path) {
	for range rapid.SampledFrom([]int{3, 4, 2, 1, 0}).Draw(t, "steps") {
		name := rapid.SampledFrom([]string{"a", "b", "c"}).Draw(t, "name")
		typ := rapid.SampledFrom([]types.Type{types.Int, types.Text, types.Bool}).Draw(t, "type")
		switch step := rapid.SampledFrom([]string{"bind", "read", "either", "repeat", "bind", "read", "leave"}).Draw(t, "step"); {
		case step == "either" && depth > 0:
			path = append(path, Either{drawPath(t, depth-1), drawPath(t, depth-1)})
		case step == "repeat" && depth > 0:
			path = append(path, Repeat{drawPath(t, depth-1)})
		case step == "leave":
			path = append(path, Leave{})
		case step == "bind":
			path = append(path, Bind{name, typ})
		default:
			path = append(path, Read{name, typ, rapid.IntRange(0, 19).Draw(t, "line")})
		}
	}
	return path
}

func TestFirstConflictMatchesItsDefinition(t *testing.T) {
	const paths = 20_000
	conflicts := 0
	testenv.PropertyN(t, paths, func(t *rapid.T) {
		path := drawPath(t, 4)
		var want *Read
		follow(path, held{}, func(read Read) {
			if want == nil || read.before(want) {
				want = &read
			}
		})
		if diff := cmp.Diff(want, FirstConflict(path), cmpopts.EquateComparable(types.Type{})); diff != "" {
			t.Fatalf("FirstConflict(%+v) (-want +got):\n%s", path, diff)
		}
		if want != nil {
			conflicts++
		}
	})
	if conflicts < paths/10 || conflicts > paths*9/10 {
		t.Errorf("%d of %d paths have a conflict, which tests only one side", conflicts, paths)
	}
}
