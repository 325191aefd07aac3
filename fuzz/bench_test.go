package fuzz

import (
	"os"
	"testing"

	"lockstep/corpus"
	"lockstep/gate"
	"lockstep/internal/runtimes"
)

func TestMain(m *testing.M) {
	runtimes.ServeIfChild()
	os.Exit(m.Run())
}

// BenchmarkCampaign is the time for one generated case, through both runtimes.
func BenchmarkCampaign(b *testing.B) {
	left, _ := runtimes.Command(runtimes.Reference)
	right, _ := runtimes.Command(runtimes.Fast)
	cfg := Config{Left: corpus.Side{Command: left}, Right: corpus.Side{Command: right}, Masks: corpus.Masks(), Stages: corpus.Stages()}
	campaign, err := Start(cfg, b.TempDir(), func(path string) string { return path })
	if err != nil {
		b.Fatal(err)
	}
	defer campaign.Close()
	if result := campaign.Run(b.Context(), Plan{Seed: 1, Cases: b.N}); result.Verdict != gate.Green {
		b.Fatal(result.Verdict, result.Reason)
	}
}
