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
	// How often a call in progress looks whether its client has hung up.
	thrift.ServerConnectivityCheckInterval = 200 * time.Millisecond
}

// processor returns a function that answers the next call on transport. After an
// error the stream's position is unknown.
func (h *handler) processor(transport thrift.TTransport) func(context.Context) error {
	protocol := thrift.NewTBinaryProtocolConf(transport, h.server.limits)
	in, out := requestReader{protocol}, replyWriter{protocol, h}
	generated := tcli.NewTCLIServiceProcessor(h)
	return func(ctx context.Context) error {
		_, err := generated.Process(ctx, in, out)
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

type requestReader struct{ *thrift.TBinaryProtocol }

func (r requestReader) ReadMapBegin(ctx context.Context) (key, value thrift.TType, size int, err error) {
	key, value, size, err = r.TBinaryProtocol.ReadMapBegin(ctx)
	return key, value, size, checkEntries(size, err)
}

func (r requestReader) ReadListBegin(ctx context.Context) (element thrift.TType, size int, err error) {
	element, size, err = r.TBinaryProtocol.ReadListBegin(ctx)
	return element, size, checkEntries(size, err)
}

func checkEntries(size int, err error) error {
	if size > maxRequestEntries {
		return fmt.Errorf("a collection of %d entries is over the limit of %d", size, maxRequestEntries)
	}
	return err
}
