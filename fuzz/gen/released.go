// Package gen makes Sabline programs, and changes them.
//
// [Generate] turns a stream of [Choices] into a well-typed program with all that
// it needs to run, [GenerateTests] into one with tests, and [Spoil] makes such a
// [Sample] ill-formed. These are the released names of lockstep/internal/sabline/gen,
// which documents each in full.
package gen

import "lockstep/internal/sabline/gen"

const (
	// Entry is the name of a sample's entry file.
	Entry = gen.Entry
	// SizeLimit is the size limit to run a sample under, unless it has its own.
	SizeLimit = gen.SizeLimit
)

type (
	// Choices is a stream of decisions. The same stream always gives the same program.
	Choices = gen.Choices
	// A Sample is a program with what it is given.
	Sample = gen.Sample
	// A File is one file of a sample.
	File = gen.File
	// An Answer is what the host says to one tool or Python call.
	Answer = gen.Answer
	// A Node is a piece of syntax.
	Node = gen.Node
	// A Row is one node of a tree that is listed parents first.
	Row = gen.Row
	// A Rewrite is a change to a valid entry file that must not show in a run.
	Rewrite = gen.Rewrite
)

// FromSeed returns the endless stream that has the given index among those of seed.
func FromSeed(seed, index uint64) *Choices { return gen.FromSeed(seed, index) }

// FromBytes returns the stream that a fuzzer's data spells, a byte for a choice.
func FromBytes(data []byte) *Choices { return gen.FromBytes(data) }

// Generate makes a well-typed program, with all that it needs to run.
func Generate(c *Choices) *Sample { return gen.Generate(c) }

// GenerateTests is Generate with test functions added.
func GenerateTests(c *Choices) *Sample { return gen.GenerateTests(c) }

// Spoil makes s ill-formed, or nearly so.
func Spoil(c *Choices, s *Sample) { gen.Spoil(c, s) }

// Tree builds the file that rows list.
func Tree(rows []Row) (*Node, error) { return gen.Tree(rows) }

// Print writes file as tidy source.
func Print(file *Node) string { return gen.Print(file) }

// Rewrites returns every rewrite, in a fixed order.
func Rewrites() []Rewrite { return gen.Rewrites() }
