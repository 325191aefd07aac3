package builtin

import (
	"cmp"
	"slices"
	"strings"

	"lockstep/lang"
	"lockstep/protocol"
	"lockstep/reference/internal/jsondoc"
	"lockstep/reference/internal/lexical"
	"lockstep/reference/internal/types"
	"lockstep/reference/internal/value"
)

var network = []*Builtin{
	{Name: "fetch", Effect: "net", CanFail: true, Forms: []Form{takes(types.Text).gives(types.Text)}, Run: fetch},
	{Name: "post", Effect: "net", CanFail: true, Forms: []Form{takes(types.Text, types.Text).gives(types.Text)}, Run: post},
	{Name: "fetch_status", Effect: "net", CanFail: true, Forms: []Form{takes(types.Text).gives(types.Int)}, Run: fetchStatus},
	{
		Name: "request", Effect: "net", CanFail: true, Run: request,
		Forms: []Form{takes(types.Text, types.Text, types.Text, types.Text).gives(types.Text)},
	},
}

const (
	fetchTimeout, requestTimeout = 10, 20 // seconds
	maxRedirects                 = 10
	contentType                  = "Content-Type"
)

func fetch(c Call, args Args) (value.Value, error) {
	return c.successBody(args.text(0), protocol.HTTPCall{Method: "GET", Timeout: fetchTimeout})
}

func post(c Call, args Args) (value.Value, error) {
	body := args.text(1)
	header := protocol.Header{Name: contentType, Value: "text/plain; charset=utf-8"}
	if content := lexical.Trim(body); content == "" || content[0] == '{' || content[0] == '[' {
		header.Value = "application/json"
	}
	return c.successBody(args.text(0), protocol.HTTPCall{Method: "POST", Headers: []protocol.Header{header}, Body: body, Timeout: fetchTimeout})
}

// successBody returns the body of the final answer, if its status is a success.
func (c Call) successBody(url string, first protocol.HTTPCall) (value.Value, error) {
	answer, err := c.exchange(url, first)
	if err == nil && (answer.Status < 200 || answer.Status > 299) {
		err = failure(lang.BadStatus(url, answer.Status))
	}
	return value.NewText(answer.Text), err
}

func fetchStatus(c Call, args Args) (value.Value, error) {
	answer, err := c.exchange(args.text(0), protocol.HTTPCall{Method: "GET", Timeout: fetchTimeout})
	return value.Int(answer.Status), err
}

func request(c Call, args Args) (value.Value, error) {
	method := cmp.Or(strings.ToUpper(args.text(0)), "GET")
	url, body := args.text(1), args.text(2)
	headers, ok := readHeaders(args.text(3))
	if !ok {
		return nil, failure(lang.BadHeaders())
	}
	if body != "" && !slices.ContainsFunc(headers, named(contentType)) {
		headers = append(headers, protocol.Header{Name: contentType, Value: "application/x-www-form-urlencoded"})
	}
	answer, err := c.exchange(url, protocol.HTTPCall{Method: method, Headers: headers, Body: body, Timeout: requestTimeout})
	if err != nil {
		return nil, err
	}
	var entries []value.Value
	for _, header := range answer.Headers {
		entries = append(entries, value.NewText(header.Name), value.NewText(header.Value))
	}
	return c.jsonText(value.NewMap(
		value.NewText("status"), value.Int(answer.Status),
		value.NewText("body"), value.NewText(answer.Text),
		value.NewText("headers"), value.NewMap(entries...),
	))
}

// readHeaders reads blank text, or a JSON object of strings.
func readHeaders(text string) (headers []protocol.Header, ok bool) {
	if lexical.IsBlank(text) {
		return nil, true
	}
	object, err := jsondoc.ReadObject(text, jsondoc.Lenient)
	if err != nil {
		return nil, false
	}
	for _, key := range object.Keys().Items {
		name := value.Scalar(key)
		content, ok := object.Field(name).(value.Text)
		if !ok {
			return nil, false
		}
		headers = append(headers, protocol.Header{Name: name, Value: content.String()})
	}
	return headers, true
}

// named returns the test for a header of the given name, in any case.
func named(name string) func(protocol.Header) bool {
	return func(h protocol.Header) bool { return strings.EqualFold(h.Name, name) }
}

// repeatsRequest has the statuses that redirect, and says of each whether the
// method and the body are kept.
var repeatsRequest = map[int]bool{301: false, 302: false, 303: false, 307: true, 308: true}

// exchange sends a request to url and follows its redirects, asking the guard
// before each hop. It returns the final answer.
func (c Call) exchange(url string, hop protocol.HTTPCall) (protocol.Answer, error) {
	route, err := c.Guard.URL(c.Site, url)
	for ; err == nil; hop.Hop++ {
		if hop.Hop > 0 && route.Origin != hop.Origin {
			hop.Headers = slices.DeleteFunc(slices.DeleteFunc(hop.Headers, named("Authorization")), named("Cookie"))
		}
		hop.Origin, hop.Target, hop.Proxy = route.Origin, route.Target, route.Proxy

		var answer protocol.Answer
		answer, err = c.Host.Call(protocol.Call{HTTP: &hop})
		repeats, redirects := repeatsRequest[answer.Status]
		switch {
		case err != nil:
			return answer, err
		case answer.Fail != "":
			return answer, failure(lang.NoReply(url, answer.Fail))
		case !redirects || answer.Location == "":
			return answer, nil
		case hop.Hop == maxRedirects:
			return answer, failure(lang.TooManyRedirects(url, maxRedirects))
		case !repeats:
			hop = withoutBody(hop)
		}
		route, err = c.Guard.Redirect(c.Site, answer.Location)
		if route == nil && err == nil {
			err = failure(lang.RedirectRefused(url, answer.Location))
		}
	}
	return protocol.Answer{}, err
}

// withoutBody returns the request that only asks for what hop was sent to.
func withoutBody(hop protocol.HTTPCall) protocol.HTTPCall {
	if hop.Method != "HEAD" {
		hop.Method = "GET"
	}
	hop.Body = ""
	hop.Headers = slices.DeleteFunc(hop.Headers, named(contentType))
	return hop
}
