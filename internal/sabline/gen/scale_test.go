package gen

import (
	"strings"
	"testing"
)

// withThreshold returns the first samples of a campaign that have the threshold.
func withThreshold(threshold, count int) (samples []*Sample) {
	for i := uint64(0); len(samples) < count; i++ {
		c := FromSeed(9, i)
		g := &generator{Choices: c, features: chooseFeatures(c)}
		g.chooseScale()
		if g.threshold == threshold {
			samples = append(samples, Generate(FromSeed(9, i)))
		}
	}
	return samples
}

func TestLargeProgramsFitTheirLimits(t *testing.T) {
	o := startOracle(t)
	for _, test := range []struct{ threshold, samples int }{{mediumScale, 40}, {hugeScale, 8}} {
		stopped := 0
		for _, s := range withThreshold(test.threshold, test.samples) {
			checkSafety(t, s)
			switch got := o.run(s); {
			case strings.HasPrefix(got.ending, "refused"):
				t.Errorf("a program of scale %d was %s: %s", test.threshold, got.ending, got.detail)
			case got.ending == "steps" || got.ending == "size":
				stopped++
			}
		}
		if stopped > test.samples/8 {
			t.Errorf("of %d programs of scale %d, %d reached a limit", test.samples, test.threshold, stopped)
		}
	}
}

func TestASpoiledSourceLosesItsRaisedLimits(t *testing.T) {
	for i, s := range withThreshold(smallScale, 20) {
		if steps, size := Limits(s); steps < StepLimit || size <= SizeLimit {
			t.Fatalf("a program with scale has the limits %d and %d", steps, size)
		}
		spoilSource(FromSeed(9, uint64(i)), s, 0)
		if steps, size := Limits(s); steps != StepLimit || size != SizeLimit {
			t.Errorf("a spoiled program has the limits %d and %d", steps, size)
		}
	}
}

func TestAFuzzersBytesMakeNoSlowProgram(t *testing.T) {
	for b := range 256 {
		g := &generator{Choices: FromBytes([]byte{byte(b), byte(b)}), features: withScale}
		g.chooseScale()
		if g.threshold != smallScale {
			t.Errorf("bytes of %#x choose the threshold %d", b, g.threshold)
		}
	}
}
