package protocol

import "encoding/json"

// A Problem is a coded error, found before a run or during one.
type Problem struct {
	Code    string   `json:"code"`
	Message string   `json:"message"`
	Fixes   []string `json:"fixes"`
	File    string   `json:"file"`
	Line    int      `json:"line"`
}

// ParseReply ends a "parse" request. The tree is empty if there is a problem.
type ParseReply struct {
	Tree    []Node   `json:"tree"`
	Problem *Problem `json:"problem"`
}

// A Node is one row of a syntax tree, which is listed parents first. The
// children of a node are the rows one level deeper that follow it.
type Node struct {
	Depth int    `json:"depth"`
	Kind  string `json:"kind"`
	Line  int    `json:"line,omitzero"`
	Text  string `json:"text,omitzero"`
}

// CheckReply ends a "check" request.
type CheckReply struct {
	Problems []Problem `json:"problems"`
	// Audit and Loops are set if the request asked for the audit.
	Audit *Audit `json:"audit,omitzero"`
	Loops []Loop `json:"loops,omitempty"`
}

// TablesReply ends a "tables" request.
type TablesReply struct {
	Builtins []Builtin `json:"builtins"` // sorted by name
	// Currencies gives each currency's number of minor digits.
	Currencies map[string]int `json:"currencies"`
}

// A Builtin is one row of a runtime's table of builtins.
type Builtin struct {
	Name    string `json:"name"`
	Effect  string `json:"effect,omitzero"`
	CanFail bool   `json:"can_fail"`
}

// RunReply ends a "run" request.
type RunReply struct {
	Document Document `json:"document"`
	// Receipt is the run's in-toto Statement, which each runtime writes for
	// itself. It is null if Invalid is set.
	Receipt json.RawMessage `json:"receipt"`
	// Invalid says what is wrong with the budget, the profile or the manifest.
	Invalid string `json:"invalid,omitzero"`
	// StepsUsed and SizeUsed are set exactly when the request set that limit.
	StepsUsed *int64 `json:"steps_used,omitzero"`
	SizeUsed  *int64 `json:"size_used,omitzero"`
	// Calls are those that the document's error interrupted, innermost first, if
	// the request asked for them.
	Calls []CallSite `json:"calls,omitempty"`
}

// A Document says how a run ended.
type Document struct {
	Run       int        `json:"run"`     // the format's version, 2
	Refused   *[]Problem `json:"refused"` // what the checks found
	Error     *Problem   `json:"error"`   // what ended loading or running
	Exit      *int       `json:"exit"`
	Stdout    string     `json:"stdout"` // empty: output travels in frames
	Stderr    string     `json:"stderr"`
	Stopped   *int       `json:"stopped"`    // the line at which a limit stopped the run
	StoppedBy *string    `json:"stopped_by"` // "steps" or "size"
	Raised    *string    `json:"raised"`     // "BudgetError"
}

// Problems returns what ended the run, in the order to report it: the
// problems that the checks found, or the one error, or nothing.
func (d *Document) Problems() []Problem {
	switch {
	case d.Refused != nil:
		return *d.Refused
	case d.Error != nil:
		return []Problem{*d.Error}
	}
	return nil
}

// A Rejection ends a request that the runtime could not take or answer.
type Rejection struct {
	Rejected string `json:"rejected"`
}
