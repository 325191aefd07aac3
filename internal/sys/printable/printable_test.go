package printable

import "testing"

func TestPrintable(t *testing.T) {
	for _, tt := range []struct{ got, want string }{
		{Line("é 😀\t'\"\\"), "é 😀\t'\"\\"},
		{Line("\x1b[2J\r\n"), `\x1b[2J\r\n`},
		{Line("a\u202eb\ufeff"), `a\u202eb\ufeff`},
		{Line("\xff\ufffd"), `\xff` + "\ufffd"},
		{Lines("a\r\nb", "> "), "a\\r\n> b"},
		{Clip("aé", 3), "aé"},
		{Clip("aéb", 2), "a..."},
	} {
		if tt.got != tt.want {
			t.Errorf("got %q, want %q", tt.got, tt.want)
		}
	}
}
