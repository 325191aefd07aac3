package corpus

import (
	"fmt"
	"strings"

	"lockstep/internal/sabline/casefile"
	"lockstep/internal/sabline/side"
)

// A relayRow is a net budget, a URL, and what comes of a request for it.
type relayRow struct {
	name, allow, url string
	// reaches is each URL that is relayed, in order.
	reaches []string
	// ends is "ok", "fail" for a failure that the program catches, or a refusal's code.
	ends string
}

const redirectTo = "/redirect/307?to="

var relayRows = []relayRow{
	{"any-host", "net", "http://a.test/x?q=1#part", []string{"http://a.test:80/x?q=1"}, "ok"},
	{"https-by-default", "net:a.test:443", "a.test", []string{"https://a.test:443/"}, "ok"},
	{"any-port", "net:a.test", "http://a.test:8080?q", []string{"http://a.test:8080/?q"}, "ok"},
	{"case-and-dots", "net:a.test", "https://A.TEST../", []string{"https://a.test:443/"}, "ok"},
	{"user-dropped", "net:a.test", "http://b.test:80@a.test/", []string{"http://a.test:80/"}, "ok"},
	{"second-grant", "net:b.test,net:a.test@1", "a.test/", []string{"https://a.test:443/"}, "ok"},
	{"wildcard", "net:*.b.test", "x.b.test", []string{"https://x.b.test:443/"}, "ok"},
	{"no-effect", "env", "a.test", nil, "E310"},
	{"other-host", "net:a.test", "b.test", nil, "E314"},
	{"other-port", "net:a.test:80", "a.test", nil, "E314"},
	{"host-as-user", "net:a.test", "http://a.test@b.test/", nil, "E314"},
	{"host-in-query", "net:a.test", "http://b.test?@a.test/", nil, "E314"},
	{"host-as-prefix", "net:a.test", "a.test.b.test", nil, "E314"},
	{"host-as-suffix", "net:a.test", "xa.test", nil, "E314"},
	{"wildcard-no-label", "net:*.b.test", "b.test", nil, "E314"},
	{"wildcard-empty-label", "net:*.b.test", ".b.test", nil, "E314"},
	{"wildcard-two-labels", "net:*.b.test", "y.x.b.test", nil, "E314"},
	{"no-host", "net", "http:///x", nil, "E314"},
	{"bad-port", "net", "http://a.test:65536/", nil, "E314"},
	{"other-scheme", "net:a.test", "ftp://a.test/", nil, "E314"},
	{"no-count-left", "net@0", "a.test", nil, "E315"},
	{"refused", "net", "refused.test", []string{"https://refused.test:443/"}, "fail"},
	{"timed-out", "net", "slow.test", []string{"https://slow.test:443/"}, "fail"},
	{"unresolved", "net:[::1]", "http://[::1]:81", []string{"http://[::1]:81/"}, "fail"},
	{"redirect-spends-no-count", "net:a.test@1", "a.test" + redirectTo + "/x",
		[]string{"https://a.test:443" + redirectTo + "/x", "https://a.test:443/x"}, "ok"},
	{"redirect-to-a-grant", "net:a.test,net:b.test:80", "a.test" + redirectTo + "http://b.test",
		[]string{"https://a.test:443" + redirectTo + "http://b.test", "http://b.test:80/"}, "ok"},
	{"redirect-to-other-host", "net:a.test", "a.test" + redirectTo + "//b.test", []string{"https://a.test:443" + redirectTo + "//b.test"}, "fail"},
	{"redirect-to-other-port", "net:a.test:443", "a.test" + redirectTo + "http://a.test",
		[]string{"https://a.test:443" + redirectTo + "http://a.test"}, "fail"},
	{"redirect-to-a-file", "net", "a.test" + redirectTo + "file:///x", []string{"https://a.test:443" + redirectTo + "file:///x"}, "fail"},
}

// netCalls are the network builtins, with URL for their URL.
var netCalls = []struct{ method, call string }{
	{"GET", "fetch(URL)"},
	{"POST", `post(URL, "text")`},
	{"GET", "fetch_status(URL)"},
	{"PUT", `request("put", URL, "", "")`},
}

// relayCases puts every row to every network builtin, since each must make the
// same decisions.
func relayCases() []Case {
	var cases []Case
	for _, builtin := range netCalls {
		name, _, _ := strings.Cut(builtin.call, "(")
		source := "fn main() uses io, net {\n    check " + strings.Replace(builtin.call, "URL", "get(args(), 0)", 1) +
			" { ok reply { print(\"ok\") } fail why { print(\"fail\") } }\n}\n"
		for _, row := range relayRows {
			w := casefile.New(fmt.Sprintf("relay/%s/%s", name, row.name))
			w.AddSource(side.DefaultEntry, source)
			w.Allow = new("io," + row.allow)
			w.Args = []string{row.url}
			for _, url := range row.reaches {
				w.Calls = append(w.Calls, builtin.method+" "+url)
			}
			if strings.HasPrefix(row.ends, "E") {
				w.Error = row.ends + " main.vel:2"
			} else {
				w.Stdout = []byte(row.ends + "\n")
			}
			cases = append(cases, Case{ID: w.ID, Make: w.RunOnly})
		}
	}
	return cases
}
