package protocol

// OSPolicySchema names the format of an [OSPolicy].
const OSPolicySchema = "lockstep.os-policy/1"

// An OSPolicy is what a runtime asks the kernel to hold it to. It follows from
// the budget alone.
type OSPolicy struct {
	Schema string `json:"schema"`
	// Enforced is false if the request turned confinement off.
	Enforced bool `json:"enforced"`
	// FSRead and FSWrite are the resolved paths, sorted and unique. Nil is any path.
	FSRead  *[]string `json:"fs_read"`
	FSWrite *[]string `json:"fs_write"`
	// Net is "none" and Spawn is false whatever the budget: the host does that work.
	Net   string `json:"net"`
	Spawn bool   `json:"spawn"`
	// Relayed are those of the effects ffi, net and tool that are granted, sorted.
	Relayed []string `json:"relayed"`
}

// A Level says how much of an [OSPolicy] the kernel holds.
type Level string

// The levels, from the least.
const (
	LevelNone    Level = "none"
	LevelPartial Level = "partial"
	LevelFull    Level = "full"
)

// A Confinement is what came of a policy. Its keys are those of a receipt's
// run_parameters.
type Confinement struct {
	Level  Level    `json:"confinement"`
	Layers []string `json:"confinement_layers"` // such as "seccomp", in the order applied
	Reason string   `json:"confinement_reason"`
}
