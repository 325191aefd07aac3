package protocol

import "slices"

// A Feature is something that a runtime may offer in its [Hello], and that a
// host asks for only then.
type Feature string

// FeatureCalls is the chain of calls of an error at run time.
const FeatureCalls Feature = "calls"

// Has reports whether the runtime that sent h offers the feature.
func (h *Hello) Has(feature Feature) bool { return slices.Contains(h.Features, feature) }

// A CallSite is the place of a call that was in progress when an error came.
type CallSite struct {
	File string `json:"file"`
	Line int    `json:"line"`
}
