package commands

import "testing"

func TestTheVersionMaskHidesNothingElse(t *testing.T) {
	for _, c := range []struct{ was, is, text, want string }{
		{"GNU Awk 5.2.1, API 3.2.0", "GNU Awk 5.3.0, API 3.2.0", "5.2.1 5.3.0 15.2.1 5.2.10 5x2x1 3.2.0 Awk", "V V 15.2.1 5.2.10 5x2x1 3.2.0 Awk"},
		{"tiny 1.0", "tiny 1.1", "tiny 1.0; tiny 1.1; tiny 1.05; 1.0 1.1 tiny", "V; V; tiny 1.05; 1.0 1.1 tiny"},
		{"t v2-rc1 (a)", "t v2 (a)", "t v2 (a), v2-rc1, v2, v22, 2", "V, V, V, v22, 2"},
		{"", "0.2.0", "0.2.0 and 0.1.0", "V and 0.1.0"},
		{"x\xff 1.0.0", "x\xff 1.0.1", "x\xff 1.0.0", "V"},
		{"2", "3", "2 3", "2 3"},
		{"tiny 1.0.0", "tiny 1.0.0", "tiny 1.0.0", "tiny 1.0.0"},
	} {
		got := c.text
		if pattern := versionPattern(c.was, c.is); pattern != nil {
			got = pattern.ReplaceAllString(c.text, "V")
		}
		if got != c.want {
			t.Errorf("from %q to %q: got %q, want %q", c.was, c.is, got, c.want)
		}
	}
}
