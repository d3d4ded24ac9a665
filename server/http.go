package server

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/apache/thrift/lib/go/thrift"
	"go.uber.org/zap"

	"hs2d/conf"
	"hs2d/server/auth"
)

const thriftContentType = "application/x-thrift"

// handoff is the listener through which connections that speak HTTP reach net/http.
type handoff struct {
	connections chan net.Conn
	stopped     <-chan struct{}
	address     net.Addr
}

func newHandoff(ctx context.Context, address net.Addr) *handoff {
	return &handoff{make(chan net.Conn), ctx.Done(), address}
}

func (h *handoff) Addr() net.Addr { return h.address }
func (h *handoff) Close() error   { return nil }

func (h *handoff) Accept() (net.Conn, error) {
	select {
	case c := <-h.connections:
		return c, nil
	case <-h.stopped:
		return nil, net.ErrClosed
	}
}

// pass lends c to the HTTP server and returns when that is done with it.
func (h *handoff) pass(c *connection, refusal error) error {
	if refusal != nil {
		return errors.Join(refusal, refuseHTTP(c, refusal.Error()))
	}
	if err := c.SetDeadline(time.Time{}); err != nil {
		return err
	}
	select {
	case h.connections <- c:
		<-c.closed
	case <-h.stopped:
	}
	return nil
}

// refuseHTTP answers the first request with a reason. It reads the request
// first, because closing a socket with unread bytes can lose the answer.
func refuseHTTP(c *connection, reason string) error {
	request, err := http.ReadRequest(bufio.NewReader(io.LimitReader(c, http.DefaultMaxHeaderBytes)))
	if err != nil {
		return err
	}
	_ = request.Body.Close()
	_, err = fmt.Fprintf(c, "HTTP/1.1 403 %s\r\nConnection: close\r\nContent-Length: %d\r\n\r\n%[1]s", reason, len(reason))
	return err
}

func (s *Server) serveHTTP(ctx context.Context) {
	server := &http.Server{
		Handler:           http.HandlerFunc(s.answerHTTP),
		BaseContext:       func(net.Listener) context.Context { return ctx },
		ErrorLog:          zap.NewStdLog(s.log),
		ReadHeaderTimeout: handshakeTimeout,
		IdleTimeout:       30 * time.Minute,
	}
	_ = server.Serve(s.http) // fails only when ctx has ended
}

// answerHTTP serves one call. Sessions outlive the connection, since Python's
// clients open a new one for every call.
func (s *Server) answerHTTP(w http.ResponseWriter, r *http.Request) {
	path := strings.Trim(conf.HTTPPath.Get(s.settings), "/")
	if route, pattern := s.monitor.Handler(r); pattern != "" {
		route.ServeHTTP(w, r)
		return
	}
	switch {
	case strings.Trim(r.URL.Path, "/") != path:
		http.Error(w, "Thrift over HTTP is served at /"+path, http.StatusNotFound)
		return
	case r.Method != http.MethodPost:
		w.Header().Set("Allow", http.MethodPost)
		http.Error(w, "Thrift calls are sent with POST", http.StatusMethodNotAllowed)
		return
	case r.Header.Get("Origin") != "":
		// Every browser names the page behind a POST, and no Thrift client does.
		http.Error(w, "web pages may not call this server", http.StatusForbidden)
		return
	}
	user, admitted := s.logins.HTTP(w, r)
	if !admitted {
		return
	}
	caller := &handler{server: s, address: auth.Address(r.RemoteAddr), user: user}
	caller.denied = caller.count(cmp.Or(user, anonymous))
	defer caller.leave()
	for name, values := range r.URL.Query() {
		if strings.EqualFold(name, "doAs") {
			caller.doAs = values[0]
		}
	}
	var reply bytes.Buffer
	body := http.MaxBytesReader(w, r.Body, int64(s.limits.GetMaxMessageSize()))
	if err := caller.processor(thrift.NewStreamTransport(body, &reply))(r.Context()); err != nil && reply.Len() == 0 {
		http.Error(w, "not a Thrift call: "+err.Error(), http.StatusBadRequest)
		return
	}
	w.Header().Set("Content-Type", thriftContentType)
	w.Header().Set("Content-Length", strconv.Itoa(reply.Len()))
	_, _ = w.Write(reply.Bytes()) // the client may be gone
}
