package eval

import (
	"bytes"
	"context"
	"crypto/rand"
	"fmt"
	"net/http"
	"net/url"
	"sync"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"lockstep/internal/sys/jsonspan"
	"lockstep/protocol"
)

const (
	// backlog is how many events may wait to be posted. A slow listener must not
	// hold a run up, so more are dropped, which leaves a gap in "seq".
	backlog = 4096
	// postTimeout bounds each POST, and the wait for the backlog once the run is over.
	postTimeout = 10 * time.Second
)

// A message is one POST of sabline.receipt-stream/1.
type message struct {
	Schema    string         `json:"schema"`
	Run       string         `json:"run"`
	Seq       int            `json:"seq"`  // from 0
	Kind      string         `json:"kind"` // "started", "event" or "receipt"
	Event     jsontext.Value `json:"event,omitzero"`
	Statement jsontext.Value `json:"statement,omitzero"`
}

// A poster sends a run's stream to a URL, in order.
type poster struct {
	ctx      context.Context
	url, run string
	client   http.Client
	seq      int

	queue chan message
	drain func() // ends the queue, and waits for it
}

func checkURL(text string) error {
	if u, err := url.Parse(text); err != nil || u.Hostname() == "" || u.Scheme != "http" && u.Scheme != "https" {
		return fmt.Errorf("--receipt-url needs an http or https URL, not %q", text)
	}
	return nil
}

func startPosting(ctx context.Context, url string) *poster {
	p := &poster{ctx: ctx, url: url, run: rand.Text(), queue: make(chan message, backlog)}
	p.client.Transport = new(http.Transport) // with no proxy
	p.client.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }

	ctx, giveUp := context.WithCancel(ctx)
	var posting sync.WaitGroup
	p.drain = sync.OnceFunc(func() {
		close(p.queue)
		defer time.AfterFunc(postTimeout, giveUp).Stop()
		posting.Wait()
		giveUp()
	})
	posting.Go(func() {
		for m := range p.queue {
			if ctx.Err() == nil {
				p.post(ctx, m) // only the receipt must arrive
			}
		}
	})
	return p
}

func (p *poster) next(kind string) message {
	m := message{Schema: "sabline.receipt-stream/1", Run: p.run, Seq: p.seq, Kind: kind}
	p.seq++
	return m
}

// event queues an event of the audit stream.
func (p *poster) event(event []byte) {
	var m message
	switch string(jsonspan.Value(event, "event")) {
	case `"start"`:
		m = p.next("started")
	case `"end"`:
		return // the receipt stands for it
	default:
		m = p.next("event")
	}
	m.Event = bytes.Clone(event)
	select {
	case p.queue <- m:
	default:
	}
}

// receipt sends the last message, after those that are waiting.
func (p *poster) receipt(statement []byte) error {
	p.drain()
	m := p.next("receipt")
	m.Statement = statement
	return p.post(p.ctx, m)
}

func (p *poster) close() {
	p.drain()
	p.client.CloseIdleConnections()
}

func (p *poster) post(ctx context.Context, m message) error {
	ctx, cancel := context.WithTimeout(ctx, postTimeout)
	defer cancel()
	body, err := protocol.Marshal(m)
	if err != nil {
		return err
	}
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, p.url, bytes.NewReader(body))
	if err != nil {
		return err
	}
	req.Header.Set("Content-Type", "application/json")
	resp, err := p.client.Do(req)
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	if resp.StatusCode/100 != 2 {
		return fmt.Errorf("%s answered %s", req.URL.Redacted(), resp.Status)
	}
	return nil
}
