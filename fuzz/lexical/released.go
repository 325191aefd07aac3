// Package lexical edits text in a language that it does not know. These are the
// released names of lockstep/internal/workbench/lexical, which documents each in full.
package lexical

import "lockstep/internal/workbench/lexical"

// A Mutator makes small changes to programs.
type Mutator = lexical.Mutator

// Prune takes blocks, lines and statements out of a program for as long as keep
// accepts what is left, and returns that.
func Prune(program []byte, keep func([]byte) bool, giveUp func() bool) []byte {
	return lexical.Prune(program, keep, giveUp)
}

// Shrink is [Prune], and then works within statements too.
func Shrink(program []byte, keep func([]byte) bool, giveUp func() bool) []byte {
	return lexical.Shrink(program, keep, giveUp)
}

// Thin takes runs of items out for as long as keep accepts what is left.
func Thin[T any](items []T, keep func(rest []T) bool, giveUp func() bool) []T {
	return lexical.Thin(items, keep, giveUp)
}

// ThinText takes lines out of text that has no structure, and then tokens.
func ThinText(text []byte, keep func(rest []byte) bool, giveUp func() bool) []byte {
	return lexical.ThinText(text, keep, giveUp)
}

// Vocabulary returns the words and operators of a program, sorted.
func Vocabulary(program []byte) []string { return lexical.Vocabulary(program) }

// Substitute returns program with new for each use of the word old, outside
// quoted texts.
func Substitute(program []byte, old, new string) []byte { return lexical.Substitute(program, old, new) }
