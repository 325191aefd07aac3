package project

import (
	"context"

	"lockstep/gate"
	"lockstep/internal/workbench/reduce"
	"lockstep/internal/workbench/settings"
)

// A Kind is a kind of pair, whose sides take requests of type R. It holds no
// state: each method is given the settings, which it must not change.
type Kind[R any] interface {
	Rules

	// Cases returns the cases that o chooses, in all shards. Unless there are
	// several shards, they need not be made yet; see [gate.Case.Make].
	Cases(s *settings.Settings, o Options) ([]gate.Case[R], error)
	// Configure completes cfg with the sides, and whatever else the kind decides.
	Configure(ctx context.Context, s *settings.Settings, o Options, cfg *gate.Config[R]) error
	// MasksOverTime returns the masks for comparing a side with its former self,
	// which are cfg's two sides.
	MasksOverTime(cfg gate.Config[R]) []gate.Mask

	// Supply returns the cases of a campaign that judges by cfg.
	Supply(s *settings.Settings, cfg gate.Config[R], o FuzzOptions) (Supply[R], error)
	// NewReducer returns a reducer for the kind's cases, which can also save them.
	NewReducer(s *settings.Settings, cfg gate.Config[R]) (*reduce.Reducer[R], error)
	// WriteReduced puts out the result of [Project.Reduce], or else another
	// difference that was met on the way to it.
	WriteReduced(small reduce.Specimen[R], another bool, o ReduceOptions) error
}

// Rules are the part of a [Kind] that does not depend on its type of request.
type Rules interface {
	// Stages returns the stages, in the order that they are reported.
	Stages(s *settings.Settings) []gate.Stage
	// Policies says how much of each stage has to agree, where that is not all.
	Policies(s *settings.Settings) map[gate.Stage]gate.Policy
	// Validate returns an error for a setting that the kind cannot honour.
	Validate(s *settings.Settings) error

	// SidesFromSource returns the sides, with commands that build and run any that
	// are built in, if checkout holds their source.
	SidesFromSource(s *settings.Settings, checkout string) []settings.Side
	// CheckFresh returns an error if the cases are built into this program, and the
	// project holds others in their place.
	CheckFresh(s *settings.Settings) error
}
