package protocol

// An Audit says what a program may do, from its text alone. It is the format
// sabline.audit/1 without the producer's version, which the host adds.
//
// "Own" is what the audited file declares, and "loaded" is every function of
// every file. Lists of names are sorted and unique.
type Audit struct {
	Schema   string    `json:"schema"`
	OK       bool      `json:"ok"`
	Problems []Problem `json:"problems"`
	Warnings []string  `json:"warnings"`

	// Own.
	Effects      []string   `json:"effects"`
	Functions    []Function `json:"functions"`
	LoopsUnshown int        `json:"loops_unshown"`
	Prover       bool       `json:"prover"`       // false: contracts are checked while running
	ProvenShare  *int       `json:"proven_share"` // so 0, or nil if there are no contracts

	// Loaded. Secrets and Tools are nil if loading failed.
	FFIModules []string   `json:"ffi_modules"`
	FFIAny     bool       `json:"ffi_any"`
	FSPaths    Paths      `json:"fs_paths"`
	NetHosts   Hosts      `json:"net_hosts"`
	Secrets    *Secrets   `json:"secrets"`
	Tools      *ToolNames `json:"tools"`

	// SafeCommand is [SafeCommandPrefix] and a budget. It is not quoted for a shell.
	SafeCommand string `json:"safe_command"`
}

// AuditSchema names the format of an [Audit].
const AuditSchema = "sabline.audit/1"

// SafeCommandPrefix starts every Audit's SafeCommand.
const SafeCommandPrefix = "sabline <file> --allow "

// A Function is one named function of the audited file.
type Function struct {
	Name         string   `json:"name"`
	Effects      []string `json:"effects"`
	CanFail      bool     `json:"can_fail"`
	Requires     []string `json:"requires"`
	Ensures      []string `json:"ensures"`
	Status       string   `json:"status"` // "no promises", "checked at runtime" or "error"
	LoopsUnshown int      `json:"loops_unshown"`
}

// Paths are the files that a program names. An Any field says that it also
// computes one.
type Paths struct {
	Read     []string `json:"read"`
	Write    []string `json:"write"`
	ReadAny  bool     `json:"read_any"`
	WriteAny bool     `json:"write_any"`
}

// Hosts are the hosts that a program names, and whether it computes another.
type Hosts struct {
	Hosts []string `json:"hosts"`
	Any   bool     `json:"any"`
}

// ToolNames are the tools that a program names, and whether it computes another.
type ToolNames struct {
	Names []string `json:"names"`
	Any   bool     `json:"any"`
}

// Secrets says where a program gets secrets and where it lets them out.
type Secrets struct {
	Sources           []string           `json:"sources"`
	Declassifies      bool               `json:"declassifies"`
	Declassifications []Declassification `json:"declassifications"`
}

// A Declassification is one call of declassify or of an HMAC builtin.
type Declassification struct {
	Reason   string `json:"reason"`
	Function string `json:"function"`
	Line     int    `json:"line"`
	Builtin  string `json:"builtin,omitzero"` // for an HMAC
}

// A Loop is one loop of the audited file.
type Loop struct {
	Function string `json:"function"`
	Line     int    `json:"line"`
	Verdict  string `json:"verdict"` // "terminates", "input-bounded" or "unshown"
}
