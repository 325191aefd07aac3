// Package httpdoor offers a [doors.Service] over HTTP, to those who have its token.
package httpdoor

import (
	"context"
	"crypto/sha256"
	"crypto/subtle"
	"io"
	"net"
	"net/http"
	"strings"
	"time"

	"lockstep/internal/vel/doors"
)

// How long a client may take over its headers, and over a body in either direction.
const (
	headerTime = 10 * time.Second
	bodyTime   = time.Minute
)

var statusOf = map[doors.Reason]int{
	doors.BadRequest:   http.StatusBadRequest,
	doors.Unauthorized: http.StatusUnauthorized,
	doors.PastMaxAllow: http.StatusForbidden,
	doors.PastCeiling:  http.StatusForbidden,
	doors.NotFound:     http.StatusNotFound,
	doors.WrongMethod:  http.StatusMethodNotAllowed,
	doors.TooLarge:     http.StatusRequestEntityTooLarge,
	doors.Busy:         http.StatusTooManyRequests,
	doors.Broken:       http.StatusInternalServerError,
}

// Serve answers on listener until ctx ends. Then it takes no new request, and
// returns once those that it has taken are answered.
func Serve(ctx context.Context, listener net.Listener, service *doors.Service, token string) error {
	server := &http.Server{
		ReadHeaderTimeout: headerTime, ReadTimeout: bodyTime,
		Handler: &door{
			token: sha256.Sum256([]byte(token)), maxRequest: int64(service.MaxRequest),
			routes: map[string]doors.Operation{
				"/v1/check": doors.Offer(service, service.Check),
				"/v1/audit": doors.Offer(service, service.Audit),
				"/v1/run":   doors.Offer(service, service.Run),
			},
		},
	}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
		return server.Shutdown(context.WithoutCancel(ctx)) // every request has a deadline
	}
}

type door struct {
	token      [sha256.Size]byte // digested, so that comparing it does not tell its length
	maxRequest int64
	routes     map[string]doors.Operation
}

func (d *door) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	reply, refusal := d.answer(r)
	status := http.StatusOK
	if refusal != nil {
		reply, status = refusal.JSON(), statusOf[refusal.Reason]
	}
	switch status {
	case http.StatusUnauthorized:
		w.Header().Set("WWW-Authenticate", "Bearer")
	case http.StatusMethodNotAllowed:
		w.Header().Set("Allow", http.MethodPost)
	case http.StatusTooManyRequests:
		w.Header().Set("Retry-After", "1")
	}
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	http.NewResponseController(w).SetWriteDeadline(time.Now().Add(bodyTime))
	w.WriteHeader(status)
	w.Write(append(reply, '\n')) // if the client has gone, there is nobody to tell
}

func (d *door) answer(r *http.Request) ([]byte, *doors.Refusal) {
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	given := sha256.Sum256([]byte(strings.TrimSpace(token)))
	if !strings.EqualFold(scheme, "Bearer") || subtle.ConstantTimeCompare(given[:], d.token[:]) != 1 {
		return nil, doors.Refuse(doors.Unauthorized, "give this server's token as 'Authorization: Bearer TOKEN'")
	}
	operation := d.routes[r.URL.Path]
	switch {
	case operation == nil:
		return nil, doors.Refuse(doors.NotFound, "the routes are /v1/check, /v1/audit and /v1/run")
	case r.Method != http.MethodPost:
		return nil, doors.Refuse(doors.WrongMethod, "use POST")
	}
	request, err := io.ReadAll(io.LimitReader(r.Body, d.maxRequest+1))
	if err != nil {
		return nil, doors.Refuse(doors.BadRequest, "reading the request: %v", err)
	}
	return operation(r.Context(), request)
}
