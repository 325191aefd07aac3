// Command gate asks whether two implementations of Sabline behave the same,
// and whether it would notice if they did not.
package main

import (
	"os"

	"lockstep/internal/sys/ballast"
	"lockstep/internal/sys/cli"
	"lockstep/internal/sys/proc"
	"lockstep/runtimes"
)

func main() {
	runtimes.ServeIfWorker()
	proc.CoarsenTimers()
	os.Exit(ballast.While(cli.Program{
		Name: "gate",
		About: `gate asks whether two implementations behave the same.
Its exit status is 0 for green, 1 for red, and 2 if it could not judge.`,
		Commands:        []cli.Command{initCommand(), checkCommand(), acceptCommand(), recordCommand(), fuzzCommand(), reduceCommand(), mergeCommand(), injectCommand(), mutateCommand(), releaseCommand(), bisectCommand()},
		BareStatus:      cli.Trouble,
		OutlivesReaders: true,
	}.Main))
}
