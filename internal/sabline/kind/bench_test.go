package kind

import (
	"os"
	"testing"

	"lockstep/fuzz"
	"lockstep/gate"
	"lockstep/internal/sabline/side"
	"lockstep/internal/sabline/stage"
	"lockstep/runtimes"
)

func TestMain(m *testing.M) {
	runtimes.ServeIfChild()
	os.Exit(m.Run())
}

// BenchmarkCampaign is the time for one generated case, through both runtimes.
func BenchmarkCampaign(b *testing.B) {
	left, _ := runtimes.Command(runtimes.Reference)
	right, _ := runtimes.Command(runtimes.Fast)
	cfg := gate.Config[side.Request]{Left: side.Side{Command: left}, Right: side.Side{Command: right}, Masks: stage.Masks(), Stages: stage.All()}
	reducer, err := Sabline{}.NewReducer(nil, cfg)
	if err != nil {
		b.Fatal(err)
	}
	defer reducer.Close()
	campaign, err := fuzz.Start(cfg, reducer, b.TempDir(), func(path string) string { return path })
	if err != nil {
		b.Fatal(err)
	}
	if result := campaign.Run(b.Context(), fuzz.Plan{Seed: 1, Cases: b.N}, generated); result.Verdict != gate.Green {
		b.Fatal(result.Verdict, result.Reason)
	}
}
