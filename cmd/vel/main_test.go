package main

import (
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"lockstep/internal/testing/testenv"
	"lockstep/runtimes"
)

func TestMain(m *testing.M) {
	runtimes.ServeIfChild()
	testscript.Main(m, map[string]func(){"vel": main})
}

func TestScripts(t *testing.T) { testenv.Scripts(t) }
