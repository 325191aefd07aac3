package main

import (
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"lockstep/internal/testing/testenv"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"gate": main, "saboteur": sabotage, "conforms": conforms})
}

func TestScripts(t *testing.T) { testenv.Scripts(t) }
