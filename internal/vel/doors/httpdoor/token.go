package httpdoor

import (
	"fmt"
	"os"
	"strings"

	"lockstep/internal/sys/userfile"
)

// TokenVariable holds the token where no file does.
const TokenVariable = "VEL_SERVE_TOKEN"

const maxToken = 4096

// TakeToken returns the token in the file at path, or if path is empty the one
// in the environment. Either way no child process will inherit the variable.
func TakeToken(path string) (string, error) {
	token := os.Getenv(TokenVariable)
	from := TokenVariable
	os.Unsetenv(TokenVariable)
	if path != "" {
		text, err := userfile.ReadText(path, maxToken)
		if err != nil {
			return "", fmt.Errorf("cannot read the token: %w", err)
		}
		token, from = string(text), path
	} else if token == "" {
		return "", fmt.Errorf("serve needs a bearer token: give --token-file, or set %s", TokenVariable)
	}
	unfit := func(r rune) bool { return r <= ' ' || r > '~' }
	if word := strings.TrimSpace(token); word != "" && len(token) <= maxToken && !strings.ContainsFunc(word, unfit) {
		return word, nil
	}
	return "", fmt.Errorf("the token in %s must be one word of ASCII, in at most %d bytes", from, maxToken)
}
