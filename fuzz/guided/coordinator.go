package guided

import (
	"cmp"
	"net"
	"net/rpc"
	"sync"
)

// A coordinator serves one go-fuzz worker, in the remote calls of the version that go.mod pins.
//
// go-fuzz's own coordinator sends each new input back to the worker to be "smashed": tried
// with every small change, in tens of thousands of executions. At the speed of two runtimes
// that is minutes an input, in which the corpus does not grow and crashers wait in the
// worker's memory, to be lost when the time is up. No flag turns it off.
type coordinator struct {
	target string
	store  store
	corpus [][]byte // as the campaign found it

	// news holds a value when the status may have changed.
	news chan struct{}
	// executed is closed once the worker is known to have executed an input.
	executed chan struct{}

	mu    sync.Mutex
	stats Stats
	known map[string]bool // the names of the crashers that stats counts
	err   error           // the first failure to store something
}

func newCoordinator(target string, s store, seeds func(target string) [][]byte) (*coordinator, error) {
	corpus, err := s.corpus()
	if err != nil {
		return nil, err
	}
	if len(corpus) == 0 {
		first := [][]byte{{}} // the worker cannot start from nothing
		if seeds != nil {
			first = append(first, seeds(target)...)
		}
		for _, data := range first {
			if err := s.addInput(data); err != nil {
				return nil, err
			}
		}
		if corpus, err = s.corpus(); err != nil {
			return nil, err
		}
	}
	waiting, err := s.crashers()
	co := &coordinator{
		target: target, store: s, corpus: corpus,
		news: make(chan struct{}, 1), executed: make(chan struct{}),
		stats: Stats{Corpus: len(corpus), Crashers: len(waiting)}, known: map[string]bool{},
	}
	for _, name := range waiting {
		co.known[name] = true
	}
	return co, err
}

// serve answers the first connection to listener, until that ends.
func (co *coordinator) serve(listener net.Listener) {
	conn, err := listener.Accept()
	listener.Close()
	if err != nil {
		return // the worker ended without calling, and is reported for that
	}
	server := rpc.NewServer()
	server.RegisterName("Coordinator", co) // fails only for a type without such methods
	server.ServeConn(conn)
}

func (co *coordinator) status() (Stats, error) {
	co.mu.Lock()
	defer co.mu.Unlock()
	return co.stats, co.err
}

// update makes a change to the status. It keeps an error from the worker, which
// would only log it.
func (co *coordinator) update(change func() error) error {
	co.mu.Lock()
	defer co.mu.Unlock()
	idle := co.stats.Executions == 0
	co.err = cmp.Or(co.err, change())
	if idle && co.stats.Executions > 0 {
		close(co.executed)
	}
	select {
	case co.news <- struct{}{}:
	default:
	}
	return nil
}

// The fields that matter of go-fuzz's messages. net/rpc takes only types that are
// exported or have no name.
type (
	input = struct {
		Data               []byte
		Minimized, Smashed bool
	}
	inputs = struct{ Corpus, Inputs []input }
	tally  = struct {
		Execs         uint64
		CoverFullness int
	}
	crash = struct {
		Data, Error []byte
		// Suppression is the same for crashes with the same first line and stack.
		Suppression []byte
	}
)

// Connect gives the worker the corpus.
func (co *coordinator) Connect(_ *struct{ Procs int }, reply *inputs) error {
	for _, data := range co.corpus {
		reply.Corpus = append(reply.Corpus, input{Data: data, Minimized: true, Smashed: true})
	}
	return nil
}

// Sync takes the worker's figures, every three seconds.
func (co *coordinator) Sync(t *tally, _ *inputs) error {
	return co.update(func() error {
		co.stats.Executions += int(t.Execs)
		co.stats.Coverage = t.CoverFullness
		return nil
	})
}

// NewInput takes an input that reached new code.
func (co *coordinator) NewInput(in *input, _ *int) error {
	return co.update(func() error {
		co.stats.Corpus++
		return co.store.addInput(in.Data)
	})
}

// NewCrasher takes a crasher, unless one like it is known.
func (co *coordinator) NewCrasher(c *crash, _ *int) error {
	return co.update(func() error {
		// A worker whose every input crashes has nothing to mutate, and sends no figures.
		co.stats.Executions = max(co.stats.Executions, 1)
		name := digest(c.Suppression)
		if co.known[name] {
			return nil
		}
		co.known[name] = true
		co.stats.Crashers++
		return co.store.addCrasher(name, Crasher{co.target, c.Data, string(c.Error)})
	})
}
