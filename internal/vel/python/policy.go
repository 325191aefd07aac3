package python

import (
	"fmt"
	"slices"
	"strings"

	"lockstep/internal/sys/confine"
	"lockstep/protocol"
)

// A widening is what a granted module needs beyond the run's OS policy.
type widening uint8

const (
	opensFiles widening = 1 << iota
	opensNet
	opensAll // Python is not confined
)

// widenings is the Sabline project's table of the modules that it knows.
var widenings = map[widening]string{
	0: `abc array ast base64 binascii bisect calendar cmath collections colorsys copy csv dataclasses datetime decimal
		difflib email enum fnmatch fractions functools gc hashlib heapq hmac html ipaddress itertools json keyword math
		numbers operator pprint random re reprlib secrets shlex statistics string struct textwrap threading time tomllib
		typing unicodedata uuid zlib zoneinfo`,
	opensFiles:            `bz2 codecs configparser dbm fileinput glob gzip io lzma pathlib shutil sqlite3 tarfile tempfile xml zipfile`,
	opensNet:              `ftplib http imaplib poplib select selectors smtplib socket ssl urllib xmlrpc`,
	opensFiles | opensNet: `aiohttp httpx logging requests urllib3`,
	opensAll: `asyncio builtins code concurrent ctypes importlib multiprocessing nt os pdb pickle pkgutil platform posix pty
		runpy shelve signal site subprocess sys venv webbrowser winreg zipimport`,
}

// wideningOf looks a module up. One that is not known may need anything.
func wideningOf(module string) (w widening, known bool) {
	for w, modules := range widenings {
		if slices.Contains(strings.Fields(modules), module) {
			return w, true
		}
	}
	return opensAll, false
}

// IsKnown reports whether it is known what a module can reach.
func IsKnown(module string) bool {
	_, known := wideningOf(module)
	return known
}

// A Policy says what the kernel is to hold a run's Python to.
type Policy struct {
	// Run is the run's own OS policy.
	Run protocol.OSPolicy
	// Modules are those granted, or none if all are. They widen Run, unless Strict is set.
	Modules []string
	Strict  bool
	// Required keeps a Python that fails to confine itself from being used.
	Required bool
}

// LiftedBy returns the grants that leave Python unconfined, parted by commas, or "".
func (p *Policy) LiftedBy() string { return p.grantsThat(opensAll) }

// grantsThat spells the grants that widen p in the way w.
func (p *Policy) grantsThat(w widening) string {
	if p.Strict {
		return ""
	}
	if len(p.Modules) == 0 {
		return "ffi"
	}
	var grants []string
	for _, module := range p.Modules {
		if needs, _ := wideningOf(module); needs&w != 0 {
			grants = append(grants, "ffi:"+module)
		}
	}
	return strings.Join(grants, ", ")
}

// widened returns Python's own OS policy.
func (p *Policy) widened() protocol.OSPolicy {
	policy := p.Run
	policy.Relayed = nil
	if p.grantsThat(opensFiles) != "" {
		policy.FSRead, policy.FSWrite = nil, nil
	}
	if p.grantsThat(opensNet) != "" {
		policy.Net = confine.AnyNet
	}
	return policy
}

// The words with which a receipt's reason comes to Python. A replay looks for them.
const (
	reasonStart  = "; python: "
	reasonHeld   = "held to the same policy"
	reasonStrict = reasonHeld + ", strictly"
)

// describe says what p holds Python to.
func (p *Policy) describe() string {
	if p.Strict {
		return reasonStrict
	}
	text := reasonHeld
	if grants := p.grantsThat(opensFiles); grants != "" {
		text += fmt.Sprintf(", with every file open for %s", grants)
	}
	if grants := p.grantsThat(opensNet); grants != "" {
		text += fmt.Sprintf(", with the network open for %s", grants)
	}
	return text
}

// IsCounted reports whether a receipt's confinement takes Python into account.
func IsCounted(c protocol.Confinement) bool { return strings.Contains(c.Reason, reasonStart) }

// WasStrict reports whether a receipt's confinement is that of a strict [Policy].
func WasStrict(c protocol.Confinement) bool {
	return strings.Contains(c.Reason, reasonStart+reasonStrict)
}
