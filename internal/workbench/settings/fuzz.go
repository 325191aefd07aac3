package settings

import (
	"fmt"
	"strings"

	"lockstep/internal/sys/cmdline"
)

// Fuzz holds the settings for fuzzing and reducing the cases of plain commands.
type Fuzz struct {
	// Valid is a command line. A program for which it fails is discarded.
	Valid string
	// Extension is that of generated programs, with its dot.
	Extension string
	// KeepInput leaves each case's input as it is.
	KeepInput bool
	// Print is a statement that prints the value of {}, to take the place of assertions.
	Print string
}

// fuzzTable is [fuzz] as it is written.
type fuzzTable struct {
	Generator string `toml:"generator"`
	Valid     string `toml:"valid"`
	Extension string `toml:"extension"`
	Stdin     *bool  `toml:"stdin"`
	Print     string `toml:"print"`
}

func (t fuzzTable) fill(s *Settings) error {
	s.Generator = t.Generator
	s.Fuzz = Fuzz{Valid: t.Valid, Extension: t.Extension, KeepInput: t.Stdin != nil && !*t.Stdin, Print: t.Print}
	if t.Print != "" && !strings.Contains(t.Print, "{}") {
		return fmt.Errorf(`fuzz.print: %q has no {} where the value goes, as in "print({})"`, t.Print)
	}
	if t.Extension != "" && (!strings.HasPrefix(t.Extension, ".") || strings.ContainsAny(t.Extension, `/\#`)) {
		return fmt.Errorf(`fuzz.extension: %q is not the end of a file's name, such as ".c"`, t.Extension)
	}
	if _, err := cmdline.Split(t.Generator); t.Generator != "" && err != nil {
		return fmt.Errorf("fuzz.generator: %w", err)
	}
	if _, err := cmdline.Split(t.Valid); t.Valid != "" && err != nil {
		return fmt.Errorf("fuzz.valid: %w", err)
	}
	return nil
}
