package fuzz

import (
	"context"

	"lockstep/corpus"
	"lockstep/gate"
	sabline "lockstep/internal/sabline/reducer"
	commands "lockstep/internal/workbench/commands/reducer"
	"lockstep/internal/workbench/maker"
	"lockstep/plain"
)

// NewPlainReducer returns a Reducer for plain commands. It reduces a case's file
// and its input, and keeps what each side wrote where they first differ.
func NewPlainReducer(cfg gate.Config[plain.Request]) (*Reducer[plain.Request], error) {
	return commands.New(cfg, commands.Options{})
}

// NewReducer returns a Reducer for sides that speak the exec protocol.
func NewReducer(cfg gate.Config[corpus.Request]) (*Reducer[corpus.Request], error) {
	return sabline.New(cfg)
}

// CaseFile returns s as a case that is ready for the corpus.
func CaseFile(s Specimen[corpus.Request]) ([]byte, error) { return sabline.CaseFile(s) }

// Generated is the [Maker] of well-typed Sabline programs.
func Generated(_ context.Context, seed, index uint64) (corpus.Case, error) {
	return corpus.Generated(maker.ID(seed, index), seed, index), nil
}
