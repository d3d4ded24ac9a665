package server

import (
	"bufio"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"sync"
	"time"

	"github.com/apache/thrift/lib/go/thrift"
	"go.uber.org/zap"

	"hs2d/conf"
	"hs2d/server/auth"
)

const handshakeTimeout = 30 * time.Second

// What a connection's first byte can be, besides the capital that begins an HTTP method.
const (
	firstOfSASL   = saslStart
	firstOfTLS    = 0x16
	firstOfThrift = 0x80
)

// peeked is a stream whose first bytes have been read ahead.
type peeked struct {
	net.Conn
	reader *bufio.Reader
}

func (p peeked) Read(b []byte) (int, error) { return p.reader.Read(b) }

// connection is a client's stream: its socket, or TLS over that.
type connection struct {
	peeked
	socket net.Conn

	closeOnce sync.Once
	closed    chan struct{}
}

func (c *connection) Close() error {
	c.closeOnce.Do(func() { close(c.closed) })
	return c.Conn.Close()
}

// peek makes stream the connection's own and returns its first byte.
func (c *connection) peek(stream net.Conn) (byte, error) {
	c.peeked = peeked{stream, bufio.NewReader(stream)}
	first, err := c.reader.Peek(1)
	if err != nil {
		return 0, err
	}
	return first[0], nil
}

// transport returns the connection as Thrift wants it.
func (c *connection) transport() thrift.TTransport {
	return watchedStream{thrift.NewStreamTransport(c.reader, c.Conn), thrift.NewTSocketFromConnConf(c.socket, nil)}
}

// watchedStream can tell that a client has hung up in the middle of a call.
type watchedStream struct {
	*thrift.StreamTransport
	socket *thrift.TSocket
}

func (w watchedStream) IsOpen() bool { return w.socket.IsOpen() }

func (s *Server) serveConnection(ctx context.Context, socket net.Conn) {
	c := &connection{peeked: peeked{Conn: socket}, socket: socket, closed: make(chan struct{})}
	stop := context.AfterFunc(ctx, func() { _ = socket.Close() })
	defer func() {
		stop()
		_ = c.Close()
		s.connections.Add(-1)
		if failure := recover(); failure != nil {
			s.log.Error("a call panicked", zap.Any("panic", failure), zap.Stack("stack"))
		}
	}()
	var refusal error
	if most := conf.MaxConnections.Get(s.settings); s.connections.Add(1) > int64(most) {
		refusal = fmt.Errorf("the server has %d connections already, which is the limit (%s)", most, conf.MaxConnections.Name)
	}
	if err := s.dispatch(ctx, c, refusal); err != nil && !errors.Is(err, io.EOF) && ctx.Err() == nil {
		s.log.Warn("connection ended", zap.Stringer("client", socket.RemoteAddr()), zap.Error(err))
	}
}

// dispatch serves the transport that the client turns out to speak. A refusal is
// delivered in that transport's own terms, so that the client can show it.
func (s *Server) dispatch(ctx context.Context, c *connection, refusal error) error {
	if err := c.SetDeadline(time.Now().Add(handshakeTimeout)); err != nil {
		return err
	}
	first, err := c.peek(c.socket)
	switch {
	case err != nil:
	case first == firstOfTLS && s.tls == nil:
		err = fmt.Errorf("the client speaks TLS, but %s is off", conf.UseTLS.Name)
	case first == firstOfTLS:
		first, err = c.peek(tls.Server(c.peeked, s.tls))
	case s.tls != nil:
		refusal = errors.New("this server demands TLS; connect with ssl=true")
	}
	if err != nil {
		return err
	}
	caller := &handler{server: s, address: auth.Address(c.RemoteAddr().String()), denied: refusal}
	defer caller.leave()
	switch {
	case first == firstOfSASL:
		if err := caller.acceptSASL(ctx, c); err != nil {
			return err
		}
		return caller.serveBinary(ctx, c, thrift.NewTFramedTransportConf(c.transport(), s.limits))
	case first == firstOfThrift:
		if refusal == nil && s.logins.Required() {
			caller.denied = fmt.Errorf("NOSASL carries no credentials, and %w", s.logins.Advice())
		}
		return caller.serveBinary(ctx, c, c.transport())
	case first >= 'A' && first <= 'Z':
		return s.http.pass(c, refusal)
	}
	return fmt.Errorf("the first byte, %#02x, begins none of SASL, Thrift's strict binary protocol, HTTP and TLS", first)
}

// serveBinary answers calls until the client leaves.
func (h *handler) serveBinary(ctx context.Context, c *connection, transport thrift.TTransport) error {
	if conf.CloseOnDisconnect.Get(h.server.settings) {
		defer h.closeSessions()
	}
	answer := h.processor(transport)
	if h.denied != nil { // every call is told so, for what is left of the handshake's time
		h.server.log.Warn("connection refused", zap.Stringer("client", h.address), zap.Error(h.denied))
	} else if err := c.SetDeadline(time.Time{}); err != nil {
		return err
	}
	for {
		if err := answer(ctx); err != nil {
			return err
		}
	}
}
