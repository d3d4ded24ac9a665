package server

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/apache/thrift/lib/go/thrift"

	"hs2d/thriftgen/tcli"
)

func init() {
	// The generated code would start a goroutine for each call to watch the client, and
	// Hive's 2.3 driver makes a call for each row. watchClient does it instead.
	thrift.ServerConnectivityCheckInterval = 0
}

// watchClient calls hungUp if the client leaves before ctx ends.
func watchClient(ctx context.Context, transport thrift.TTransport, hungUp func()) *time.Timer {
	const interval = 200 * time.Millisecond
	return time.AfterFunc(interval, func() {
		for ; ctx.Err() == nil; time.Sleep(interval) {
			if !transport.IsOpen() {
				hungUp()
			}
		}
	})
}

// processor returns a function that answers the next call on transport. After an
// error the stream's position is unknown.
func (h *handler) processor(transport thrift.TTransport) func(context.Context) error {
	protocol := thrift.NewTBinaryProtocolConf(transport, h.server.limits)
	out := replyWriter{protocol, h}
	generated := tcli.NewTCLIServiceProcessor(h)
	return func(ctx context.Context) error {
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		var watch *time.Timer
		in := &requestReader{TBinaryProtocol: protocol, ended: func(method string) {
			if method != "GetOperationStatus" { // which ends by itself within seconds
				watch = watchClient(ctx, transport, cancel)
			}
		}}
		_, err := generated.Process(ctx, in, out)
		if watch != nil {
			watch.Stop()
		}
		// Python's clients routinely try calls that only Impala or older Hives have.
		if failure, ok := errors.AsType[thrift.TApplicationException](err); ok && failure.TypeId() == thrift.UNKNOWN_METHOD {
			return nil
		}
		return err
	}
}

// maxRequestEntries bounds a request's maps and lists, for which the generated
// code allocates room before it has seen a single entry.
const maxRequestEntries = 100_000

type requestReader struct {
	*thrift.TBinaryProtocol
	method string
	ended  func(method string) // called once the request has been read
}

func (r *requestReader) ReadMessageBegin(ctx context.Context) (method string, kind thrift.TMessageType, sequence int32, err error) {
	r.method, kind, sequence, err = r.TBinaryProtocol.ReadMessageBegin(ctx)
	return r.method, kind, sequence, err
}

func (r *requestReader) ReadMessageEnd(ctx context.Context) error {
	r.ended(r.method)
	return r.TBinaryProtocol.ReadMessageEnd(ctx)
}

func (r *requestReader) ReadMapBegin(ctx context.Context) (key, value thrift.TType, size int, err error) {
	key, value, size, err = r.TBinaryProtocol.ReadMapBegin(ctx)
	return key, value, size, checkEntries(size, err)
}

func (r *requestReader) ReadListBegin(ctx context.Context) (element thrift.TType, size int, err error) {
	element, size, err = r.TBinaryProtocol.ReadListBegin(ctx)
	return element, size, checkEntries(size, err)
}

func checkEntries(size int, err error) error {
	if size > maxRequestEntries {
		return fmt.Errorf("a collection of %d entries is over the limit of %d", size, maxRequestEntries)
	}
	return err
}
