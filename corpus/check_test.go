package corpus

import (
	"os"
	"strings"
	"testing"

	"lockstep/gate"
	"lockstep/internal/sabline/casefile"
	"lockstep/internal/sabline/side"
	"lockstep/internal/sabline/stage"
	"lockstep/reports"
	"lockstep/runtimes"
)

func TestMain(m *testing.M) {
	runtimes.ServeIfWorker()
	os.Exit(m.Run())
}

func builtinPair() gate.Config[side.Request] {
	return gate.Config[side.Request]{
		Left:  side.Side{Command: must(runtimes.Command(runtimes.Reference))},
		Right: side.Side{Command: must(runtimes.Command(runtimes.Fast))},
		Masks: stage.Masks(), Stages: stage.All(), Timeout: 6 * gate.DefaultTimeout,
	}
}

// check puts cases to the built-in pair.
func check(t testing.TB, cases []Case) *gate.Result {
	return gate.Check(t.Context(), builtinPair(), cases)
}

func expectGreen(t testing.TB, cases []Case) {
	t.Helper()
	expectGreenResult(t, check(t, cases))
}

func expectGreenResult(t testing.TB, result *gate.Result) {
	t.Helper()
	if result.Verdict != gate.Green {
		var report strings.Builder
		reports.Terminal(&report, result)
		t.Error(&report)
	}
}

func TestTheRuntimesPassTheCorpus(t *testing.T) { expectGreen(t, must(Builtin())) }

func TestEveryKindOfExpectationCanFail(t *testing.T) {
	const (
		program = "-- main.vel --\nfn main() uses io { print(1) 1 / 0 }\n"
		ending  = "error = 'E403 main.vel:1'\n"
		output  = "-- stdout --\n1\n"
		tested  = "test = true\nexit = 1\n"
		suite   = "-- main.vel --\nfn test_a() { 1 / 0 }\n-- stdout --\n=> test_a: error E403 main.vel:1\n"
	)
	for text, at := range map[string]string{
		ending + program + output:                                                        "",
		program + output:                                                                 "the ending",
		"error = 'E403 main.vel:2'\n" + program + output:                                 "the ending",
		"refused = 'E403 main.vel:1'\n" + program + output:                               "the problems",
		ending + program:                                                                 "standard output, line 1",
		ending + program + output + "-- stderr --\n1\n":                                  "standard error, line 1",
		ending + program + output + "-- tree --\nfn\n":                                   "the tree, line 1",
		ending + "check = ['E000 a:1']\n" + program + output:                             "the problems",
		ending + "message = 'no'\n" + program + output:                                   "the message",
		ending + "steps_used = 2\n" + program + output:                                   "steps_used",
		ending + "size_used = 2\n" + program + output:                                    "size_used",
		ending + "effects_used = {io=2}\n" + program + output:                            "effects_used",
		ending + "subjects = ['a.vel']\n" + program + output:                             "the subjects",
		ending + "calls = ['GET x']\n" + program + output:                                "the calls",
		ending + "fixes = []\n" + program + output:                                       "the advice",
		ending + "events = []\n" + program + output:                                      "the events",
		ending + "hidden = ['by zero']\n" + program + output:                             "the records",
		ending + "loops = ['1 unshown']\n" + program + output:                            "the loops",
		ending + program + output + "-- a (written) --\n":                                "the files, line 1",
		ending + program + output + `-- audit --` + "\n" + `{"effects": []}`:             "the audit.effects",
		ending + program + output + `-- receipt --` + "\n" + `{"exit": {"status": 1.0}}`: "the receipt.exit.status",
		ending + program + output + `-- receipt --` + "\n" + `{"effects_used": {}}`:      "the receipt.effects_used",
		"allow = 'io'\nwithin = ''\ncanonical = 'io'\n":                                  "outside",
		"allow = 'io'\ncanonical = 'rand'\n":                                             "the canonical text",
		"allow = 'io'\ninvalid = true\n":                                                 "the canonical text",
		"allow = 'oi'\ninvalid = true\nmessage = 'not that'\n":                           "the message",

		"canonical = 'io'\nprofile_name = 'default'\n":                   "the profile",
		"canonical = 'io'\n-- policy --\n" + `{"fs_read": null}`:         "the policy.fs_read",
		ending + program + output + "-- policy --\n" + `{"spawn": true}`: "the policy.spawn",
		tested + suite:                            "",
		tested + suite + "=> test_b: passed\n":    "standard output, line 2",
		tested + "tests = 2\n" + suite:            "the number of tests",
		tested + "messages = ['no']\n" + suite:    "the messages",
		tested + "hidden = ['by zero']\n" + suite: "the records",
	} {
		w := must(casefile.Parse("wrong.txtar", []byte("lockstep.cases/1\n-- case a --\n"+text)))[0]
		got := ""
		if findings := check(t, []Case{w.Whole()}).Findings; len(findings) > 0 {
			got = findings[0].At
		}
		if got != at {
			t.Errorf("the first finding is at %q, want %q, for\n%s", got, at, text)
		}
	}
}
