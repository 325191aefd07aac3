package lang

import (
	"fmt"
	"strings"
)

// In this file, url is the builtin's argument as the program gave it.

// address spells a host, without brackets, and a port.
func address(host string, port int) string {
	if strings.Contains(host, ":") {
		host = "[" + host + "]"
	}
	return fmt.Sprintf("%s:%d", clip(host), port)
}

// HostNotGranted reports a URL that no net grant permits.
func HostNotGranted(builtin, host string, port int) Message {
	return say("E314", "%s may not reach %s: no net grant permits it", builtin, address(host, port)).
		fix("if you trust the program with it, add net:%s to --allow", address(host, port))
}

// NoUsableHost reports a URL with no host, or with a bad port.
func NoUsableHost(builtin, url string) Message {
	return say("E314", "%s finds no usable host and port in '%s'", builtin, clip(url)).
		fix("write it as https://host/path or https://host:port/path")
}

// ProxyNotGranted reports the proxy that an environment variable names.
func ProxyNotGranted(variable, host string, port int) Message {
	return say("E317", "%s names the proxy %s, and no net grant permits it", variable, address(host, port)).
		fix("add net:%s to --allow, or list the host in no_proxy", address(host, port))
}

// ProxyUnusable reports a proxy variable with no host, or with a bad port. Its
// value may hold a password, and is not shown.
func ProxyUnusable(variable string) Message {
	return say("E317", "%s names no usable proxy", variable).
		fix("set it to http://host:port, or unset it")
}

// BadHeaders is why request fails on headers that are not a JSON object of strings.
func BadHeaders() string { return "the headers must be a JSON object whose values are strings" }

// NoReply is why a network builtin fails when the host's answer does.
func NoReply(url, why string) string {
	return fmt.Sprintf("no reply from '%s': %s", clip(url), clip(why))
}

// BadStatus is why fetch and post fail on a final status outside 200 to 299.
func BadStatus(url string, status int) string {
	return fmt.Sprintf("'%s' replied with status %d", clip(url), status)
}

// RedirectRefused is why a network builtin fails on a redirect to target.
func RedirectRefused(url, target string) string {
	return fmt.Sprintf("'%s' redirects to '%s', which the budget does not permit", clip(url), clip(target))
}

// TooManyRedirects is why a network builtin fails on one redirect past limit.
func TooManyRedirects(url string, limit int) string {
	return fmt.Sprintf("'%s' redirects more than %d times", clip(url), limit)
}
