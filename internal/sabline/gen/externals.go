package gen

import (
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"
)

// An external call is a statement of main that reaches a file, a host, Python or a tool.
// It runs a known number of times, so a budget can fit it exactly and answers can be scripted.

// world is what a program asks of its surroundings.
type world struct {
	network []*signature // the builtins and library functions that make one request
	needs   []need
	// How many operations of each counted effect a whole run makes.
	fileOps, requests, toolCalls int
	writes                       bool
	tools                        []tool // each call's
	handles                      int64
}

// A need is one thing that a budget must permit.
type need struct {
	effect effects
	// Any one grant of fits is enough, and those of misses are barely not.
	fits, misses []string
}

// chooseExternalCalls returns a function that writes each, in the order of main.
func (g *generator) chooseExternalCalls() []func() {
	var calls []func()
	for _, reach := range []struct {
		needs features
		write func()
	}{
		{withFiles, func() { g.countedCall(fileBuiltins, &g.fileOps) }},
		{withNetwork, func() { g.countedCall(g.network, &g.requests) }},
		{withPython, func() { g.withEffect(ffiEffect, g.pythonCall) }},
		{withTools, func() { g.withEffect(toolEffect, g.toolCall) }},
	} {
		if g.with(reach.needs) {
			calls = append(calls, slices.Repeat([]func(){reach.write}, g.between(1, 3))...)
		}
	}
	shuffle(g.Choices, calls)
	return calls
}

// withEffect lets the statements of write have the effect, and puts them in main or in a function that main calls once.
func (g *generator) withEffect(effect effects, write func()) {
	g.allowed |= effect
	if g.chance(20) {
		g.perform(g.function(g.functionName("errand"), nil, unitType, g.allowed, g.chance(60), func() {
			write()
			g.showVariables(0)
		}))
	} else {
		write()
	}
	g.allowed &^= effect
}

// countedCall calls one of the options, at times in a loop, and adds to count.
func (g *generator) countedCall(options []*signature, count *int) {
	s := pick(g.Choices, options)
	once := func() { g.withEffect(s.effects, func() { g.perform(s) }) }
	if !g.chance(15) {
		*count++
		once()
		return
	}
	turns := g.between(2, 3)
	if g.with(withScale) && !g.mayBeSlow() && s.effects == fsEffect {
		turns = g.many(smallScale)
		g.reserve(turns, 4*itemBytes*turns)
	}
	*count += turns
	g.countedLoop(integer(0), integer(turns), func(*Node) { once() })
}

// A place is a path that a program may name.
type place struct {
	spelled string
	real    string // once links and ".." are followed
	files   []File // that must be on disk for it
}

func plainPlace(name, text string) place {
	return place{name, name, []File{{Name: name, Text: text}}}
}

var (
	notes = File{Name: "in/notes.txt", Text: "one\r\ntwo\rthree\n"}
	mail  = File{Name: "inbox/mail.txt", Text: "dear é"}
	out   = File{Name: "out/"}

	readPlaces = []place{
		{notes.Name, notes.Name, []File{notes}},
		{mail.Name, mail.Name, []File{mail}},
		plainPlace("in/deep/data.json", "\ufeff{\"a\": [1, 2]}"),
		plainPlace("in/a,b@1.txt", "odd name"),
		plainPlace("in/empty.txt", ""),
		plainPlace("in/bytes.bin", "a\xffb"),
		{"./in//notes.txt", notes.Name, []File{notes}},
		{"in/../inbox/mail.txt", mail.Name, []File{notes, mail}},
		{"latest", notes.Name, []File{notes, {Name: "latest", Text: notes.Name, Link: true}}},
		{"post/mail.txt", mail.Name, []File{mail, {Name: "post", Text: "inbox", Link: true}}},
		{"in", "in", []File{notes}},
		{"in/missing.txt", "in/missing.txt", []File{notes}},
		{"out/report.txt", "out/report.txt", []File{out}},
	}
	credentialPlaces = []place{plainPlace(".env", "TOKEN=1"), plainPlace("in/id.key", "key"), plainPlace("in/site.pem", "pem")}
	writePlaces      = []place{
		{"out/report.txt", "out/report.txt", []File{out}},
		{"out/../out/é.txt", "out/é.txt", []File{out}},
		{"report.txt", "report.txt", nil},
		{notes.Name, notes.Name, []File{notes}},
		{"outlet/report.txt", "out/report.txt", []File{out, {Name: "outlet", Text: "out", Link: true}}},
	}
	unwritablePlaces = []place{{"out", "out", []File{out}}, {"out/none/report.txt", "out/none/report.txt", []File{out}}}

	grantEscapes = strings.NewReplacer(",", "%2C", "@", "%40")
)

// path returns a path for a parameter of the given role, and sees to what it needs.
func (g *generator) path(role string) string {
	places, direction, other := readPlaces, "fs:read:", "fs:write:"
	isCredential := false
	switch {
	case role == "target":
		g.writes = true
		places, direction, other = writePlaces, other, direction
		if g.chance(6) {
			places = unwritablePlaces
		}
	case role == "source" && g.chance(4), role != "source" && g.chance(30):
		places = credentialPlaces
		isCredential = true
	case g.with(withScale) && g.chance(50):
		places = []place{plainPlace("in/long.txt", strings.Repeat("aé\r\n;", g.threshold/4)+"end")}
		g.bulk = max(g.bulk, 2*g.threshold)
	}
	p := pick(g.Choices, places)
	for _, f := range p.files {
		if !slices.Contains(g.sample.Data, f) {
			g.sample.Data = append(g.sample.Data, f)
		}
	}
	real, dir := grantEscapes.Replace(p.real), path.Dir(p.real)
	n := need{
		effect: fsEffect,
		fits:   []string{direction + real, direction + grantEscapes.Replace(p.spelled)},
		misses: []string{direction + real + "x", direction + real + "/under", direction + string([]rune(real)[0]), other + real},
	}
	wider := []string{direction + dir, direction + "./" + dir + "/", direction + "."}
	if role != "target" {
		wider = append(wider, "fs:read")
	}
	if isCredential {
		n.misses = wider
	} else {
		n.fits = append(n.fits, wider...)
	}
	g.needs = append(g.needs, n)
	return p.spelled
}

// url returns one of the stand-in network's, and sees to what it needs.
func (g *generator) url() string {
	host := oneOf(g.Choices, "a.test", "api.shop.test", "b.test", "eu.shop.test", "a.test", "refused.test", "slow.test")
	scheme := oneOf(g.Choices, "https://", "http://", "")
	port := 443
	if scheme == "http://" {
		port = 80
	}
	authority := oneOf(g.Choices, host, host, host, host, strings.ToUpper(host[:1])+host[1:], "user@"+host)
	if g.chance(25) {
		port = oneOf(g.Choices, 8080, 443, 1, 65535)
		authority += ":" + strconv.Itoa(port)
	}
	grant := "net:" + host
	n := need{
		effect: netEffect,
		fits:   []string{grant, fmt.Sprintf("%s:%d", grant, port), "net:" + strings.ToUpper(host) + ".", "net"},
		misses: []string{fmt.Sprintf("%s:%d", grant, port%65535+1), "net:www." + host, "net:*." + host, "net:x" + host},
	}
	if strings.HasSuffix(host, ".shop.test") {
		n.fits = append(n.fits, "net:*.shop.test", "net:*.shop.test:"+strconv.Itoa(port))
		n.misses = append(n.misses, "net:shop.test")
	}
	g.needs = append(g.needs, n)

	target := oneOf(g.Choices, "/", "/echo", "/echo?q=1#part", "", "/json", "/status/404", "/status/204", "/status/503", "/bytes", "/chain/2", "/chain/10", "/chain/11")
	if g.chance(20) {
		to := oneOf(g.Choices, "/echo", "https://b.test/echo", "http://a.test:8080/echo", "ftp://a.test/")
		target = fmt.Sprintf("/redirect/%d?to=%s", oneOf(g.Choices, 302, 301, 303, 307, 308), to)
	}
	return scheme + authority + target
}

// module returns a harmless Python module, and sees to what it needs.
func (g *generator) module() string {
	module := oneOf(g.Choices, "math", "json", "datetime.date", "fractions")
	top, _, _ := strings.Cut(module, ".")
	g.needs = append(g.needs, need{
		effect: ffiEffect,
		fits:   []string{"ffi:" + top, "ffi:" + module, "ffi:csv," + top, "ffi"},
		misses: []string{"ffi:" + top + "s", "ffi:" + top[1:], "ffi:csv"},
	})
	return module
}

func (g *generator) answer(a Answer) { g.sample.Answers = append(g.sample.Answers, a) }

func (g *generator) pythonCall() {
	s := pick(g.Choices, pythonBuiltins)
	if s.result != handleType {
		g.python(s)
		return
	}
	g.handles++
	g.answer(Answer{Text: oneOf(g.Choices, "Fraction", "date"), HandleID: g.handles + 1})
	e, t := g.call(s, nil, 1)
	g.attempt(e, t, func(handle *Node) {
		g.use(call("to_text", oneOf(g.Choices, handle, list(handle), binary(handle, "==", handle))), textType)
		for range g.between(1, 3) {
			g.python(pick(g.Choices, handleBuiltins))
		}
	})
}

// python calls s and scripts the answer.
func (g *generator) python(s *signature) {
	if g.chance(15) {
		g.answer(Answer{Fail: "ValueError: math domain error"})
	} else {
		g.answer(Answer{Text: oneOf(g.Choices, "3", "2.5", " 1_000 ", "True", `{"handle": 3}`, "-inf", "9223372036854775808", "é")})
	}
	g.perform(s)
}

// A tool is one that the manifest offers.
type tool struct {
	name, entry string // in the manifest
	cost        float64
	isSecret    bool
	// Every one of good fits the schema and the patterns of held, but not those of
	// heldOff. None of bad fits the schema.
	good, bad, held, heldOff []string
}

var offeredTools = []tool{
	{
		name: "mail.send", cost: 1,
		entry:   `"arguments": {"type": "object", "required": ["to"], "properties": {"to": {"type": ["string", "array"]}, "body": {"type": "string", "maxLength": 5}}}`,
		good:    []string{`{"to": "bo@acme.test"}`, `{"body": "héllo", "to": "al@acme.test"}`, `{"to": ["al@acme.test", "bo@acme.test"]}`},
		bad:     []string{`{}`, `{"to": 1}`, `{"to": "bo@acme.test", "cc": "x"}`, `{"to": "bo@acme.test", "body": "longer"}`, `[]`, `{"to":`},
		held:    []string{"to=*@acme.test", "to=*@*.test", "to=*"},
		heldOff: []string{"to=*@acme.tes", "to=*.bo@acme.test", "to=*@*@acme.test", "cc=*"},
	},
	{
		name: "notes.find", cost: 0.1,
		entry:   `"arguments": {"properties": {"path": {"type": "string"}, "limit": {"type": "integer", "minimum": 1}}}`,
		good:    []string{`{"path": "logs/a", "limit": 10}`, `{"limit": 10, "path": "logs/a/b"}`},
		bad:     []string{`{"limit": 0}`, `{"limit": 2.0}`, `{"limit": NaN}`},
		held:    []string{"path=logs/*", "limit=10", "limit=1*"},
		heldOff: []string{"path=log/*", "limit=1", "limit=10*"},
	},
	{
		name: "vault.read", isSecret: true,
		entry:   `"result": "secret", "arguments": {"properties": {"fresh": {"type": "boolean"}}}`,
		good:    []string{`{"fresh": true}`},
		bad:     []string{`{"fresh": "yes"}`},
		held:    []string{"fresh=true"},
		heldOff: []string{"fresh=false"},
	},
}

func (g *generator) toolCall() {
	t := pick(g.Choices, offeredTools)
	g.toolCalls++
	g.tools = append(g.tools, t)
	grant := "tool:" + t.name
	g.needs = append(g.needs, need{
		effect: toolEffect,
		fits:   []string{grant, grant + ":" + pick(g.Choices, t.held), grant + "@3", "tool"},
		misses: []string{grant + ":" + pick(g.Choices, t.heldOff), grant + "s", grant + "@0"},
	})

	reply := oneOf(g.Choices,
		`"result": "done"`, `"result": {"b": [1, 2.50], "a": "é"}`, `"error": "no such thing"`, `"result": null`,
		`"result": 7, "cost": 0.05`, `"error": {"code": 3}, "cost": 0`, `"result": ""`)
	switch {
	case g.chance(8):
		reply += `, "untrusted": true`
	case g.chance(4):
		reply += oneOf(g.Choices, `, "secret": true`, `, "cost": -1`, `, "error": 1, "result": 1`, `, "id": 0`, `,`)
	}
	g.answer(Answer{Text: fmt.Sprintf(`{"id": %d, %s}`, g.toolCalls, reply)})

	s := toolBuiltins[0]
	arguments := pick(g.Choices, t.good)
	if t.isSecret != g.chance(4) {
		s = toolBuiltins[1]
	}
	if g.chance(4) {
		arguments = pick(g.Choices, t.bad)
	}
	g.used |= toolEffect
	g.attempt(call(s.name, g.operand(text(t.name), textType), g.operand(text(arguments), textType)), s.result, nil)
}

// maxInputLines is the most lines of input that a sample has.
const maxInputLines = 8

// provide gives the sample the arguments, input, environment and seed that it may read.
func (g *generator) provide() {
	s := g.sample
	if g.with(withConsole) {
		for range g.below(4) {
			s.Args = append(s.Args, oneOf(g.Choices, "first", "2", "", "--flag", "é"))
		}
		for range maxInputLines - g.below(5) {
			s.Input += oneOf(g.Choices, "1\n", "two\n", "é😀\n", " 3 \r\n", "\n")
		}
		if g.chance(30) {
			s.Input = strings.TrimSuffix(s.Input, "\n")
		}
	}
	if g.with(withChance) {
		s.Seed = oneOf[uint64](g.Choices, 7, 0, 1<<32-1, 1<<32, 1<<64-1, uint64(g.below(1<<16)))
	}
	if g.with(withSecrets) {
		s.Env = map[string]string{"TOKEN": oneOf(g.Choices, "hunter2", "a,é,c"), "COUNT": oneOf(g.Choices, "12", "many"), "EMPTY": ""}
	}
	if g.requests > 0 && g.chance(20) {
		if s.Env == nil {
			s.Env = map[string]string{}
		}
		s.Env[oneOf(g.Choices, "https_proxy", "http_proxy", "HTTPS_PROXY")] = oneOf(g.Choices, "proxy.test:3128", "http://me@proxy.test:3128/")
		if g.chance(30) {
			s.Env["no_proxy"] = oneOf(g.Choices, "a.test", " .shop.test, b.test", "*")
		}
		if !g.chance(40) { // a budget's author may well forget the proxy
			g.needs = append(g.needs, need{netEffect, []string{"net:proxy.test", "net:proxy.test:3128"}, []string{"net:proxy.test:80"}})
		}
	}
}
