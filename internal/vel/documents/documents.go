// Package documents shapes what a check finds as the JSON that vel gives out,
// on its command line and through its doors alike.
package documents

import "lockstep/protocol"

// A Check is lockstep.check/1.
type Check struct {
	Schema   string             `json:"schema"`
	OK       bool               `json:"ok"`
	Problems []protocol.Problem `json:"problems"`
}

// NewCheck returns the document of a check that found problems, or none.
func NewCheck(problems []protocol.Problem) *Check {
	return &Check{"lockstep.check/1", len(problems) == 0, problems}
}

// An Audit is sabline.audit/1, with what the host adds to a runtime's.
type Audit struct {
	*protocol.Audit
	Version  string             `json:"sabline_version"`
	Ceilings []protocol.Ceiling `json:"ceilings"`
}

// NewAudit returns the document of an audit made under ceilings.
func NewAudit(audit *protocol.Audit, ceilings []protocol.Ceiling) *Audit {
	return &Audit{audit, protocol.Release, ceilings}
}
