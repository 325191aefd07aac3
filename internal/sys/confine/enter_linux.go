package confine

import "lockstep/protocol"

// enter applies each layer, whatever came of the one before.
func enter(policy protocol.OSPolicy) (a applied) {
	a.enterLandlock(policy)
	a.seccompErr = filterProcess()
	return a
}
