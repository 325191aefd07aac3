package executor

import (
	"context"
	"fmt"
	"net"
	"strings"
	"sync"
	"time"

	"github.com/go-json-experiment/json"
	"golang.org/x/sys/unix"
)

// What each user may have at once. A connection costs one request's memory until
// it has a worker, which it keeps until its answer is sent.
const (
	maxConnections = 128
	maxWorkers     = 4
)

// The parts of callTime: for the peer to send a request, for a worker to be had
// and to finish, and for the peer to take the answer.
const (
	peerTime = 5 * time.Second
	workTime = callTime - 2*peerTime
)

// A quota holds a token for each thing that one user has in use, so that neither
// user can crowd out the other.
type quota struct{ connections, workers chan struct{} }

type server struct {
	home   string
	quotas map[uint32]quota // by uid; nobody else is answered
}

// Serve is an executor until ctx ends. The program must have begun with
// archive.ServeIfChild.
func Serve(ctx context.Context, c Config) error {
	uids, err := c.uids()
	if err != nil {
		return err
	}
	home, err := c.home()
	if err != nil {
		return err
	}
	if err := checkHome(home); err != nil {
		return fmt.Errorf("cannot serve %s: %w", home, err)
	}
	s := server{home, map[uint32]quota{}}
	for _, uid := range uids {
		s.quotas[uid] = quota{make(chan struct{}, maxConnections), make(chan struct{}, maxWorkers)}
	}
	listener, err := listen(c.Socket)
	if err != nil {
		return err
	}
	if c.Ready != nil {
		c.Ready(home, listener.Addr().String())
	}
	return s.accept(ctx, listener)
}

// accept judges each connection, and closes the listener when it is done.
func (s server) accept(ctx context.Context, listener *listener) error {
	var connections sync.WaitGroup
	defer connections.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	connections.Go(func() {
		<-ctx.Done()
		listener.Close()
	})
	for {
		conn, err := listener.AcceptUnix()
		if err != nil {
			if ctx.Err() != nil {
				return nil
			}
			return err
		}
		conn.SetDeadline(time.Now().Add(peerTime))
		uid, err := peerUID(conn)
		quota, known := s.quotas[uid]
		if err != nil || !known {
			reject(conn, refused)
			continue
		}
		select {
		case quota.connections <- struct{}{}:
			connections.Go(func() {
				defer func() { <-quota.connections }()
				s.serveConnection(ctx, conn, quota)
			})
		default:
			reject(conn, busy)
		}
	}
}

// peerUID returns the effective uid that the peer had when it connected.
func peerUID(conn *net.UnixConn) (uint32, error) {
	raw, err := conn.SyscallConn()
	if err != nil {
		return 0, err
	}
	var peer *unix.Ucred
	if closed := raw.Control(func(fd uintptr) {
		peer, err = unix.GetsockoptUcred(int(fd), unix.SOL_SOCKET, unix.SO_PEERCRED)
	}); closed != nil {
		return 0, closed
	}
	if err != nil {
		return 0, err
	}
	return peer.Uid, nil
}

// reject does not wait for the peer, since a new socket has room for a greeting.
func reject(conn net.Conn, why string) {
	send(conn, greeting{version, why})
	conn.Close()
}

// serveConnection greets a peer and answers its one request. There is nobody to tell of
// a line that cannot be sent.
func (s server) serveConnection(ctx context.Context, conn net.Conn, quota quota) {
	defer conn.Close()
	defer context.AfterFunc(ctx, func() { conn.Close() })()
	reply := func(a answer) {
		a.Error = strings.ToValidUTF8(a.Error, "\uFFFD")
		conn.SetDeadline(time.Now().Add(peerTime))
		send(conn, a)
	}

	send(conn, greeting{Protocol: version})
	var req request
	if err := receive(conn, maxRequest, &req, json.RejectUnknownMembers(true)); err != nil {
		reply(answer{Error: fmt.Sprintf("the request is not one of %s: %v", version, cause(err))})
		return
	}
	work, cancel := context.WithTimeout(ctx, workTime)
	defer cancel()
	select {
	case quota.workers <- struct{}{}:
		defer func() { <-quota.workers }()
		reply(perform(work, s.home, req))
	case <-work.Done():
		reply(answer{Error: "the executor is busy; try again"})
	}
}
