package python

import (
	"fmt"
	"path/filepath"
	"strings"

	"lockstep/internal/sys/confine"
	"lockstep/protocol"
)

// systemReads are what any Python may read, beside its own installation: shared
// libraries, and the tables that the standard library looks things up in.
var systemReads = []string{
	"/lib", "/lib64", "/usr/lib", "/usr/lib64", "/usr/local/lib", "/usr/local/lib64", "/nix/store", "/etc/ld.so.cache",
	"/dev/null", "/dev/random", "/dev/urandom", "/etc/localtime", "/usr/share/zoneinfo", "/usr/share/locale",
	"/etc/mime.types", "/etc/apache2/mime.types", "/etc/httpd/mime.types", "/etc/httpd/conf/mime.types", "/usr/local/etc/mime.types",
	"/etc/ssl/openssl.cnf", "/etc/pki/tls/openssl.cnf", "/etc/crypto-policies", "/usr/share/crypto-policies",
}

// networkReads are what resolving a name and trusting a certificate need.
var networkReads = []string{
	"/etc/resolv.conf", "/etc/hosts", "/etc/nsswitch.conf", "/etc/gai.conf", "/etc/host.conf", "/etc/services", "/etc/protocols",
	"/run/systemd/resolve", "/run/resolvconf",
	"/etc/ssl/certs", "/etc/ssl/cert.pem", "/etc/pki/tls/certs", "/etc/pki/ca-trust", "/etc/ca-certificates", "/var/lib/ca-certificates",
	"/usr/share/ca-certificates", "/usr/local/share/ca-certificates",
}

// An installation is what a Python says of itself before it is confined.
type installation struct {
	PID int `json:"pid"`
	// Path is sys.path. Prefixes are a virtual environment's, if any, and its base's.
	Path     []string `json:"path"`
	Prefixes []string `json:"prefixes"`
}

// reads returns what the Python needs to read under an environment and a policy.
func (in *installation) reads(env []string, policy protocol.OSPolicy) []string {
	paths := append(in.Path, systemReads...)
	// Not a whole prefix, which may be a home or a project. Conda keeps all of these there.
	for _, prefix := range in.Prefixes {
		for _, part := range []string{"lib", "lib64", "share/zoneinfo", "ssl/openssl.cnf", "ssl/cacert.pem", "ssl/cert.pem"} {
			paths = append(paths, filepath.Join(prefix, part))
		}
	}
	hasNet := policy.Net == confine.AnyNet
	if hasNet {
		paths = append(paths, networkReads...)
	}
	for _, entry := range env {
		name, value, _ := strings.Cut(entry, "=")
		if name == "LD_LIBRARY_PATH" || hasNet && (name == "SSL_CERT_FILE" || name == "SSL_CERT_DIR") {
			paths = append(paths, filepath.SplitList(value)...)
		}
	}
	return paths
}

// confine has a Python that has just started confine itself, as confine.py describes.
func (s *Session) confine() error {
	var python installation
	if err := s.python.exchange(struct{}{}, &python); err != nil {
		return err
	}
	policy := s.config.Policy
	steps, err := s.guest.Prepare(python.PID, python.reads(s.config.Env, policy.widened()))
	if err != nil {
		return fmt.Errorf("confining python3: %w", err)
	}
	var outcome confine.Outcome
	if err := s.python.exchange(steps, &outcome); err != nil {
		return err
	}
	s.guest.Record(outcome)
	if held := s.guest.Confinement(); policy.Required && held.Level == protocol.LevelNone {
		s.shunned = true
		return fmt.Errorf("confinement is required, and python3 has none: %s", held.Reason)
	}
	return nil
}

// Lower returns the confinement of a run, given that of its runtime. It is no
// higher than Python's, which until the first call is what Python should get.
func (s *Session) Lower(c protocol.Confinement) protocol.Confinement {
	policy := s.config.Policy
	if policy == nil {
		return c
	}
	c.Reason += reasonStart
	if s.guest == nil {
		c.Level = protocol.LevelNone
		c.Reason += "not confined, because of " + policy.LiftedBy()
		return c
	}
	switch held := s.guest.Confinement(); {
	case s.shunned:
		c.Reason += "not used, since it could not be confined"
	case held.Level == protocol.LevelNone:
		c.Level = protocol.LevelNone
		c.Reason += fmt.Sprintf("not confined (%s)", held.Reason)
	case held.Level == protocol.LevelPartial:
		c.Reason += fmt.Sprintf("%s, in part (%s)", policy.describe(), held.Reason)
	default:
		c.Reason += policy.describe()
	}
	return c
}
