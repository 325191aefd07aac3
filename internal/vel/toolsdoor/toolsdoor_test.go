package toolsdoor

import (
	"io"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"lockstep/protocol"
)

func TestOutputIsSentByLinesHoweverItArrives(t *testing.T) {
	var events strings.Builder
	d, _ := Open(strings.NewReader(""), &events, time.Second, "io", []string{"a"})
	for _, piece := range []string{"caf\xc3", "\xa9\n\nna", "me? "} {
		io.WriteString(d, piece)
	}
	d.Close(2, nil)
	want := `{"event":"ready","protocol":"sabline.tools-door/1","sabline":"` + protocol.Release + `","budget":"io","tools":["a"]}
{"event":"output","text":"caf\u00e9"}
{"event":"output","text":""}
{"event":"output","text":"name? ","partial":true}
{"event":"exit","status":2}
`
	if events.String() != want {
		t.Errorf("got\n%swant\n%s", &events, want)
	}
}

func TestAReplyMustComeInTimeAndFit(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		silent, _ := io.Pipe()
		defer silent.Close()
		longest := strings.Repeat("x", maxReply)
		for _, tt := range []struct {
			in   io.Reader
			want string
		}{
			{strings.NewReader(longest + "\r\n"), longest},
			{strings.NewReader(longest + "x\n"), "the reply is longer than 1 MiB"},
			{strings.NewReader(longest + longest), "the reply is longer than 1 MiB"},
			{strings.NewReader(""), "the input closed"},
			{silent, "no reply within 2m0s"},
		} {
			d, _ := Open(tt.in, io.Discard, 2*time.Minute, "", nil)
			got, err := d.Call(t.Context(), protocol.ToolCall{Arguments: "{}"})
			if err != nil {
				got = err.Error()
			}
			if got != tt.want {
				t.Errorf("got %.40q, want %.40q", got, tt.want)
			}
		}
	})
}
