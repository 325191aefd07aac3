package builtin

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"lockstep/fastrt/internal/budget"
	"lockstep/fastrt/internal/jsondoc"
	"lockstep/fastrt/internal/scalar"
	"lockstep/fastrt/internal/vm"
	"lockstep/lang"
	"lockstep/protocol"
)

var network = []*Builtin{
	{Name: "fetch", Effect: "net", Params: []Role{Text}, Result: Text, Fallible: true, run: fetch},
	{Name: "post", Effect: "net", Params: []Role{Text, Text}, Result: Text, Fallible: true, run: post},
	{Name: "fetch_status", Effect: "net", Params: []Role{Text}, Result: Int, Fallible: true, run: fetchStatus},
	{Name: "request", Effect: "net", Params: []Role{Text, Text, Text, Text}, Result: Text, Fallible: true, run: request},
}

const (
	fetchTimeout   = 10 // seconds
	requestTimeout = 20
	maxRedirects   = 10
	contentType    = "Content-Type"
)

func fetch(c *call) (vm.Value, error) {
	return c.body(protocol.HTTPCall{Method: "GET", Timeout: fetchTimeout})
}

func post(c *call) (vm.Value, error) {
	header := protocol.Header{Name: contentType, Value: "text/plain; charset=utf-8"}
	if body := scalar.Trim(c.text(1)); body == "" || body[0] == '{' || body[0] == '[' {
		header.Value = "application/json"
	}
	return c.body(protocol.HTTPCall{Method: "POST", Headers: []protocol.Header{header}, Body: c.text(1), Timeout: fetchTimeout})
}

// body returns what the URL in the first argument answers, if that is a success.
func (c *call) body(http protocol.HTTPCall) (vm.Value, error) {
	answer, err := c.exchange(c.text(0), http)
	if err == nil && answer.Status/100 != 2 {
		err = vm.Failure(lang.BadStatus(c.text(0), answer.Status))
	}
	return vm.NewText(answer.Text), err
}

func fetchStatus(c *call) (vm.Value, error) {
	answer, err := c.exchange(c.text(0), protocol.HTTPCall{Method: "GET", Timeout: fetchTimeout})
	return vm.Value{Num: int64(answer.Status)}, err
}

func request(c *call) (vm.Value, error) {
	headers, ok := parseHeaders(c.text(3))
	if !ok {
		return vm.Value{}, vm.Failure(lang.BadHeaders())
	}
	if c.text(2) != "" && !slices.ContainsFunc(headers, named(contentType)) {
		headers = append(headers, protocol.Header{Name: contentType, Value: "application/x-www-form-urlencoded"})
	}
	method := cmp.Or(strings.ToUpper(c.text(0)), "GET")
	answer, err := c.exchange(c.text(1), protocol.HTTPCall{Method: method, Headers: headers, Body: c.text(2), Timeout: requestTimeout})
	if err != nil {
		return vm.Value{}, err
	}
	return c.Write(func(w *vm.Writer) { writeAnswer(w, answer) })
}

func parseHeaders(text string) (headers []protocol.Header, ok bool) {
	if scalar.Trim(text) == "" {
		return nil, true
	}
	object, err := jsondoc.Parse(text, jsondoc.Lenient)
	if err != nil || object.Kind() != jsondoc.Object {
		return nil, false
	}
	for name, value := range object.Fields() {
		if value.Kind() != jsondoc.String {
			return nil, false
		}
		headers = append(headers, protocol.Header{Name: name, Value: value.Text()})
	}
	return headers, true
}

// named returns the test for a header with one of these names, in any case.
func named(names ...string) func(protocol.Header) bool {
	return func(h protocol.Header) bool {
		return slices.ContainsFunc(names, func(name string) bool { return strings.EqualFold(h.Name, name) })
	}
}

func writeAnswer(w *vm.Writer, answer protocol.Answer) {
	w.String(`{"status": ` + strconv.Itoa(answer.Status) + `, "body": `)
	jsondoc.Quote(answer.Text, w.String)
	w.String(`, "headers": {`)
	unwritten := map[string]string{}
	for _, h := range answer.Headers {
		unwritten[h.Name] = h.Value
	}
	separator := ""
	for _, h := range answer.Headers {
		if value, ok := unwritten[h.Name]; ok {
			delete(unwritten, h.Name)
			w.String(separator)
			jsondoc.Quote(h.Name, w.String)
			w.String(": ")
			jsondoc.Quote(value, w.String)
			separator = ", "
		}
	}
	w.String("}}")
}

// exchange sends http to url and follows redirects, holding each hop to the budget.
func (c *call) exchange(url string, http protocol.HTTPCall) (answer protocol.Answer, err error) {
	to, usable := budget.ParseURL(url, "https")
	if !usable {
		return answer, c.refuse(lang.NoUsableHost(c.Name, url))
	}
	grant, ok := c.Policy.Budget.PermitsHost(to.Origin)
	if !ok {
		return answer, c.refuse(lang.HostNotGranted(c.Name, to.Host, to.Port))
	}
	c.Audit.Grant(grant)
	if err = c.setTarget(&http, to); err == nil {
		err = c.count()
	}
	for err == nil {
		switch answer, err = c.Host.Call(protocol.Call{HTTP: &http}); {
		case err != nil:
		case answer.Fail != "":
			err = vm.Failure(lang.NoReply(url, answer.Fail))
		case answer.Location != "" && slices.Contains([]int{301, 302, 303, 307, 308}, answer.Status):
			err = c.redirect(url, &http, answer)
		default:
			return answer, nil
		}
	}
	return answer, err
}

// redirect turns http into the hop that answer asks for.
func (c *call) redirect(url string, http *protocol.HTTPCall, answer protocol.Answer) error {
	http.Hop++
	if http.Hop > maxRedirects {
		return vm.Failure(lang.TooManyRedirects(url, maxRedirects))
	}
	to, usable := budget.ParseURL(answer.Location, "")
	if _, granted := c.Policy.Budget.PermitsHost(to.Origin); !usable || !granted {
		c.Audit.Refusal("", c.Effect, c.Line())
		return vm.Failure(lang.RedirectRefused(url, answer.Location))
	}
	if answer.Status <= 303 {
		if http.Method != "HEAD" {
			http.Method = "GET"
		}
		http.Body = ""
		http.Headers = slices.DeleteFunc(http.Headers, named(contentType))
	}
	if to.Origin != http.Origin {
		http.Headers = slices.DeleteFunc(http.Headers, named("Authorization", "Cookie"))
	}
	return c.setTarget(http, to)
}

// setTarget points http at a URL, through the proxy that the environment names for it.
func (c *call) setTarget(http *protocol.HTTPCall, to budget.URL) error {
	http.Origin, http.Target, http.Proxy = to.Origin, to.Target, nil
	variable, value := c.proxyVariable(to.Scheme + "_proxy")
	if value == "" || c.bypassesProxy(to.Host) {
		return nil
	}
	proxy, usable := budget.ParseURL(value, "http")
	if !usable {
		return c.refuse(lang.ProxyUnusable(variable))
	}
	if _, granted := c.Policy.Budget.PermitsHost(proxy.Origin); !granted {
		return c.refuse(lang.ProxyNotGranted(variable, proxy.Host, proxy.Port))
	}
	http.Proxy = &protocol.Proxy{Origin: proxy.Origin, User: proxy.User}
	return nil
}

// proxyVariable returns an environment variable or, if that is empty, its upper-case twin.
func (c *call) proxyVariable(name string) (variable, value string) {
	if c.Request.Env[name] == "" {
		name = strings.ToUpper(name)
	}
	return name, c.Request.Env[name]
}

// bypassesProxy reports whether host is to be reached without a proxy.
func (c *call) bypassesProxy(host string) bool {
	_, list := c.proxyVariable("no_proxy")
	for piece := range strings.SplitSeq(list, ",") {
		piece = strings.TrimLeft(strings.ToLower(scalar.Trim(piece)), ".")
		if piece == "*" || piece == host || strings.HasSuffix(host, "."+piece) {
			return true
		}
	}
	return false
}
