//go:build !linux

package endtoend

import (
	"testing"

	"lockstep/internal/testing/testenv"
)

func testKilled(t *testing.T) { testenv.Need(t, "Linux", false) }
