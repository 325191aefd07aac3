package protocol

// A Call is one piece of work that a runtime has allowed and cannot do itself.
// Exactly one field is set.
type Call struct {
	HTTP   *HTTPCall   `json:"http,omitzero"`
	Tool   *ToolCall   `json:"tool,omitzero"`
	Python *PythonCall `json:"python,omitzero"`
}

// An HTTPCall is one exchange. The host follows no redirect.
type HTTPCall struct {
	Method string `json:"method"`
	// Origin and Target are the URL in parts, so that the host connects to
	// exactly what the runtime checked. Target is the path and the query.
	Origin
	Target  string   `json:"target"`
	Headers []Header `json:"headers"`
	Body    string   `json:"body"`
	Proxy   *Proxy   `json:"proxy,omitzero"`
	// Hop counts the redirects so far. Timeout is in seconds from the start of hop 0.
	Hop     int `json:"hop"`
	Timeout int `json:"timeout"`
}

// An Origin is where to connect.
type Origin struct {
	Scheme string `json:"scheme"` // "http" or "https"
	Host   string `json:"host"`   // without brackets
	Port   int    `json:"port"`
}

// A Proxy is an origin to go through.
type Proxy struct {
	Origin
	User string `json:"user,omitzero"` // what stands before the "@" of its URL
}

// A Header is one header of a request or a reply.
type Header struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// A ToolCall is one call of a tool of the manifest.
type ToolCall struct {
	ID   int    `json:"id"` // from 1
	Name string `json:"name"`
	// Arguments is the JSON object that was checked, as json_of would write it.
	Arguments string `json:"arguments"`
}

// The tools of a person's executor, whose every answer taints a run.
const (
	ReadTool = "files.read"
	OpenTool = "files.open"
)

// A PythonCall is one call of a builtin of the py family.
type PythonCall struct {
	Builtin string `json:"builtin"`
	// The call is of a module or of a handle.
	Module string `json:"module,omitzero"`
	Handle int64  `json:"handle,omitzero"`
	// Name is the function, the method or the field.
	Name string `json:"name,omitzero"`
	// The arguments are Texts for py, py_int and py_float, and otherwise JSON.
	Texts []string `json:"texts,omitempty"`
	JSON  string   `json:"json,omitzero"`
	// Modules are the granted modules, sorted, or none if all are.
	Modules []string `json:"modules,omitempty"`
}

// An Answer is what came of a Call. Case files hold them as TOML.
type Answer struct {
	// Fail, if set, says why the work was not done. Nothing else then counts.
	Fail string `json:"fail,omitzero" toml:"fail,omitempty"`
	// Text is an HTTP body, the line that a tool replied with, or a Python result.
	Text string `json:"text,omitzero" toml:"text,omitempty"`

	// Of an HTTP exchange. Location is the absolute URL of that header, if any.
	Status   int      `json:"status,omitzero" toml:"status,omitempty"`
	Headers  []Header `json:"headers,omitzero" toml:"headers,omitempty"`
	Location string   `json:"location,omitzero" toml:"location,omitempty"`

	// Of a Python call. Handle is the result of py_new. Reached is a module,
	// not among those granted, at which the host stopped.
	Handle  *Handle `json:"handle,omitzero" toml:"handle,omitempty"`
	Reached string  `json:"reached,omitzero" toml:"reached,omitempty"`
	// Unrecorded, from a host that serves recorded responses, says how this call
	// departs from them. It comes before every other field, Fail too.
	Unrecorded string `json:"unrecorded,omitzero" toml:"unrecorded,omitempty"`
}

// A Handle stands for an object that the host keeps.
type Handle struct {
	ID   int64  `json:"id" toml:"id,omitempty"`
	Type string `json:"type" toml:"type,omitempty"`
}
