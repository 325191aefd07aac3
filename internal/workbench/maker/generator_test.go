package maker

import (
	"errors"
	"strings"
	"testing"
	"time"

	"lockstep/internal/testing/testenv"
	"lockstep/internal/workbench/settings"
)

func TestWhichFailuresOfAGeneratorCostOnlyTheSeed(t *testing.T) {
	testenv.Program(t, "sh")
	for _, tt := range []struct {
		line, want string
		timeout    time.Duration
		lost       bool
	}{
		{"sh -c 'exec sleep 60' {seed}", "it timed out after 50ms", 50 * time.Millisecond, true},
		{"sh -c 'echo why >&2; exit 3' {seed}", "exit status 3, saying: why", time.Minute, true},
		{"sh -c : {seed}", "it printed no program", time.Minute, true},
		{"sh -c :", "has no {seed}", time.Minute, false},
	} {
		_, err := Generator(&settings.Settings{Dir: t.TempDir(), Generator: tt.line, Timeout: tt.timeout})(t.Context(), 7)
		if err == nil || !strings.Contains(err.Error(), tt.want) || errors.Is(err, ErrSeedLost) != tt.lost {
			t.Errorf("%s: got %v, want an error with %q that costs only the seed: %t", tt.line, err, tt.want, tt.lost)
		}
	}
}
