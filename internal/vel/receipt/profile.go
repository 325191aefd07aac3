package receipt

import (
	"lockstep/protocol"
)

// Profile returns the file of a profile that grants a budget, so that a run under
// it has name in its receipt. The caller has judged the budget, so the profile is
// marked unsafe unless its name forbids that.
func Profile(name, budget string) (*protocol.File, error) {
	text, err := protocol.Marshal(struct {
		Schema string `json:"schema"`
		Name   string `json:"name"`
		Allow  string `json:"allow"`
		Unsafe bool   `json:"unsafe"`
	}{"lockstep.profile/1", name, budget, name != "locked-down" && name != "default"})
	return &protocol.File{Path: name, Data: text}, err
}
