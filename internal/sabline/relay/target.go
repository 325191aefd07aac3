package relay

import (
	"errors"
	"fmt"
	"net"
	"net/url"
	"strconv"
	"strings"
	"unicode"

	"lockstep/protocol"
)

// This file keeps a target as it was written. Left to itself, net/url decodes and
// encodes again any path with a character that it would have escaped, so that
// "/..%2Fa/^" becomes "/../a/%5E".

// requestURL returns a URL for which net/http writes the call's target unchanged.
func requestURL(call *protocol.HTTPCall) (*url.URL, error) {
	u, err := originURL(call.Origin)
	if err != nil {
		return nil, err
	}
	target := escapeTarget(call.Target)
	throughProxy := call.Proxy != nil && call.Scheme == "http" // https goes through a tunnel

	parsed, err := url.ParseRequestURI(target)
	if err == nil && parsed.RequestURI() == target {
		parsed.Scheme, parsed.Host = u.Scheme, u.Host
		return parsed, nil
	}
	// Opaque is written as it stands, with the scheme before it if it starts "//".
	// That gives the absolute form, which a proxy needs and every server must take.
	u.Opaque = target
	if throughProxy || strings.HasPrefix(target, "//") {
		u.Opaque = "//" + u.Host + target
	}
	return u, nil
}

// originURL returns the URL of an origin. net/http would map a host that is not
// ASCII to another name than the one that was granted, so that is refused.
func originURL(origin protocol.Origin) (*url.URL, error) {
	if strings.ContainsFunc(origin.Host, func(r rune) bool { return r > unicode.MaxASCII }) {
		return nil, errors.New("its host is not ASCII; write it in punycode")
	}
	usualPort := map[string]string{"http": ":80", "https": ":443"}[origin.Scheme]
	address := net.JoinHostPort(origin.Host, strconv.Itoa(origin.Port))
	return &url.URL{Scheme: origin.Scheme, Host: strings.TrimSuffix(address, usualPort)}, nil
}

// resolve makes a Location header absolute, from the target that was asked of
// origin. It returns "" if there is no header, or if it is no URL.
func resolve(location string, origin *url.URL, target string) string {
	if location == "" {
		return ""
	}
	// Each "%" is escaped on the way in, so one unescaping on the way out undoes all
	// that net/url has done, and nothing that was written.
	protect := func(text string) string { return strings.ReplaceAll(escapeTarget(text), "%", "%25") }
	base, err := url.Parse(protect(origin.Scheme + "://" + origin.Host + target))
	if err != nil {
		return ""
	}
	resolved, err := base.Parse(protect(location))
	if err != nil {
		return ""
	}
	written, _ := url.PathUnescape(resolved.String()) // which writes only sound escapes
	return written
}

// escapeTarget escapes the bytes that may not stand in a request line.
func escapeTarget(target string) string {
	var escaped []byte
	for _, c := range []byte(target) {
		if c <= ' ' || c > '~' {
			escaped = fmt.Appendf(escaped, "%%%02X", c)
		} else {
			escaped = append(escaped, c)
		}
	}
	return string(escaped)
}
