package host_test

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"strings"
	"testing"

	"lockstep/host"
	"lockstep/protocol"
)

func TestAProfileMayNotBorrowAName(t *testing.T) {
	tests := []struct{ name, allow, refusal string }{
		{"eval", "io", "the name eval is reserved"},
		{`\u0065val`, "io", "the name eval is reserved"},
		{"locked-down", "io,net", "more than the built-in profile locked-down"},
		{"default", "io,fs:read", "more than the built-in profile default"},
		{"trusted", "io,declassify", "more than the built-in profile trusted"},
		{"default", "io,fs:read:data", ""},
		{"evaluation", "io,net", ""},
	}
	for _, name := range bothRuntimes {
		runtime := start(t, name)
		for _, tt := range tests {
			text := fmt.Appendf(nil, `{"schema": "lockstep.profile/1", "name": "%s", "allow": "%s"}`, tt.name, tt.allow)
			budget := host.Budget{ProfileFile: &protocol.File{Path: "mine.json", Data: text}}
			_, err := runtime.Run(t.Context(), program(""), host.Options{Budget: budget})
			refused, ok := errors.AsType[*host.BudgetError](err)
			if tt.refusal == "" && err != nil || tt.refusal != "" && !(ok && strings.Contains(refused.Reason, tt.refusal)) {
				t.Errorf("%s, %s: got %v, want %q", name, text, err, tt.refusal)
			}
		}
	}
}

func TestTheExecutorsToolsAloneHaveTheDigestOfAnEmptyManifest(t *testing.T) {
	want := fmt.Sprintf(`"manifest_sha256":"%x"`, sha256.Sum256(nil))
	for _, name := range bothRuntimes {
		result, err := start(t, name).Run(t.Context(), program(""), host.Options{Budget: host.Budget{Executor: true}})
		if err != nil {
			t.Fatal(err)
		}
		if !strings.Contains(string(result.Receipt), want) {
			t.Errorf("%s: the receipt lacks %s: %s", name, want, result.Receipt)
		}
	}
}
