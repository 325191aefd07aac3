package released

import (
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var (
	// A line of a program's help that names a subcommand.
	commandLine = regexp.MustCompile(`(?m)^  ([a-z][a-z-]*) +[A-Z]`)
	// A line of pflag's usage: the shorthand, the name, and the sign of a value.
	flagLine = regexp.MustCompile(`(?m)^  (?:(-\w), |    )(--[\w-]+)( [^ ]+)?`)
)

func testFlags(t *testing.T) {
	today := slices.Concat(describeCommands(t, "gate"), describeCommands(t, "vel"))
	for line := range strings.Lines(released(t, "flags.golden", strings.Join(today, "\n")+"\n")) {
		promise := strings.TrimSpace(line)
		if !slices.Contains(today, promise) {
			t.Errorf("no longer true: %s", promise)
		}
	}
}

// describeCommands returns a sentence for each subcommand, flag and shorthand
// that the program's help shows.
func describeCommands(t *testing.T, program string) []string {
	var facts []string
	for _, command := range commandLine.FindAllStringSubmatch(help(t, program), -1) {
		name := program + " " + command[1]
		facts = append(facts, name+" is a command")
		_, usage, _ := strings.Cut(help(t, program, command[1]), "\nFlags:\n")
		for _, flag := range flagLine.FindAllStringSubmatch(usage, -1) {
			short, long, value := flag[1], flag[2], flag[3]
			if value == "" || strings.Contains(value, "[=") {
				facts = append(facts, name+" "+long+" stands alone")
			} else {
				facts = append(facts, name+" "+long+" takes a value")
			}
			if short != "" {
				facts = append(facts, name+" "+short+" is "+long)
			}
		}
	}
	return facts
}

func help(t *testing.T, program string, args ...string) string {
	out, err := exec.Command(program, append(args, "--help")...).CombinedOutput()
	if err != nil {
		t.Fatalf("%s %s --help: %v\n%s", program, strings.Join(args, " "), err, out)
	}
	return string(out)
}
