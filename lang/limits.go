package lang

import "time"

// The reasons why a run has no confinement, where the kernel was never asked.
const (
	ConfinementNotRequested = "not requested"
	ConfinementTurnedOff    = "turned off"
	ConfinementNotReached   = "the run ended before its first statement"
)

// UnderConfined reports a level of confinement below the one required.
func UnderConfined(wanted, got, reason string) Message {
	return say("E326", "the run needs %s confinement, and has %s: %s", wanted, got, reason).
		fix("docs/confinement.md says what each level needs of the kernel and the budget")
}

// Stopped reports a run that found its stop file.
func Stopped() Message { return say("E615", "the run was asked to stop") }

// The rest are a host's, for a runtime that gave no reply.

// Killed reports a run that was asked to stop, and ended from outside.
func Killed() Message { return say("E615", "the run was asked to stop, and was killed") }

// Deadline reports a run that was killed at its deadline.
func Deadline(limit time.Duration) Message {
	return say("E610", "the run passed its deadline of %g seconds", limit.Seconds()).
		fix("look for a loop that does not end, or raise --timeout")
}

// MemoryCap reports a run that was ended at its memory cap.
func MemoryCap(megabytes int) Message {
	return say("E611", "the run passed its memory cap of %d MB", megabytes).
		fix("look for a value that keeps growing, or raise --max-memory-mb")
}

// CheckDeadline is [Deadline] for a check or an audit.
func CheckDeadline(limit time.Duration) Message {
	return say("E613", "the check passed its deadline of %g seconds", limit.Seconds()).
		fix("split the program up, or raise --timeout")
}

// CheckMemoryCap is [MemoryCap] for a check or an audit.
func CheckMemoryCap(megabytes int) Message {
	return say("E614", "the check passed its memory cap of %d MB", megabytes).
		fix("split the program up, or raise --max-memory-mb")
}

// BrokenOff reports a run that ended for any other cause.
func BrokenOff(cause string) Message { return say("E000", "the run broke off: %s", cause) }
