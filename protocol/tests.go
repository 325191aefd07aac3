package protocol

// TestReply ends a "test" request. Its fields are as in a [RunReply].
type TestReply struct {
	Document Document `json:"document"`
	// Tests is the number of tests that the entry file has; 0 if it is not sound.
	Tests     int    `json:"tests"`
	Invalid   string `json:"invalid,omitzero"`
	StepsUsed *int64 `json:"steps_used,omitzero"`
	SizeUsed  *int64 `json:"size_used,omitzero"`
}

// A Verdict says how one test ended. Exactly one of Passed, Returned, Error and
// Failed is set.
type Verdict struct {
	Name   string `json:"name"` // of the function
	Passed bool   `json:"passed,omitzero"`
	// Returned is "false", or the type of a result that is no Bool.
	Returned string   `json:"returned,omitzero"`
	Error    *Problem `json:"error,omitzero"`
	Failed   *string  `json:"failed,omitzero"` // the reason of a failure that escaped
	// Calls are those that Error interrupted, as in a [RunReply].
	Calls *[]CallSite `json:"calls,omitempty"`
}
