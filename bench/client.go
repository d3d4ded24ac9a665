package main

import (
	"context"
	"errors"
	"fmt"
	"net"
	"time"

	"github.com/apache/thrift/lib/go/thrift"
	hive "github.com/beltran/gohive/hiveserver"
)

const (
	fetchRows  = 10_000
	bufferSize = 64 << 10
)

// client speaks Thrift directly and keeps results in columns, since a driver's work on
// each row would hide the server's.
type client struct {
	ctx        context.Context
	connection net.Conn
	service    *hive.TCLIServiceClient
	session    *hive.TSessionHandle
}

func openSession(ctx context.Context, connection net.Conn) (*client, error) {
	transport := thrift.NewTBufferedTransport(thrift.NewStreamTransportRW(connection), bufferSize)
	c := &client{ctx: ctx, connection: connection, service: hive.NewTCLIServiceClientFactory(transport, thrift.NewTBinaryProtocolFactoryConf(nil))}
	reply, err := checked(c.service.OpenSession(ctx, &hive.TOpenSessionReq{
		ClientProtocol: hive.TProtocolVersion_HIVE_CLI_SERVICE_PROTOCOL_V8, Username: new("hive"),
	}))
	if err == nil {
		c.session = reply.SessionHandle
	}
	return c, err
}

// checked turns a reply's bad status into an error.
func checked[R interface{ GetStatus() *hive.TStatus }](reply R, err error) (R, error) {
	if err == nil && reply.GetStatus().StatusCode > hive.TStatusCode_SUCCESS_WITH_INFO_STATUS {
		err = errors.New(reply.GetStatus().GetErrorMessage())
	}
	return reply, err
}

func (c *client) run(sql string, keepRows bool) (a answer, err error) {
	began := time.Now()
	started, err := checked(c.service.ExecuteStatement(c.ctx, &hive.TExecuteStatementReq{SessionHandle: c.session, Statement: sql}))
	if err != nil {
		return a, err
	}
	operation := started.OperationHandle
	var kept []*hive.TRowSet
	for operation.HasResultSet {
		fetched, err := checked(c.service.FetchResults(c.ctx, &hive.TFetchResultsReq{OperationHandle: operation, MaxRows: fetchRows}))
		if err != nil {
			return a, err
		}
		n := rowCount(fetched.Results)
		if n == 0 {
			break
		}
		if a.count += n; keepRows {
			kept = append(kept, fetched.Results)
		}
	}
	a.elapsed = time.Since(began)
	for _, set := range kept {
		a.rows = append(a.rows, rowsOf(set)...)
	}
	_, err = checked(c.service.CloseOperation(c.ctx, &hive.TCloseOperationReq{OperationHandle: operation}))
	return a, err
}

func rowCount(set *hive.TRowSet) int {
	if len(set.Columns) == 0 {
		return 0
	}
	n, _ := cellsOf(set.Columns[0])
	return n
}

func rowsOf(set *hive.TRowSet) []row {
	rows := make([]row, rowCount(set))
	for _, column := range set.Columns {
		_, cell := cellsOf(column)
		for i := range rows {
			rows[i] = append(rows[i], cell(i))
		}
	}
	return rows
}

func cellsOf(c *hive.TColumn) (n int, cell func(i int) *string) {
	switch {
	case c.BoolVal != nil:
		return cells(c.BoolVal.Values, c.BoolVal.Nulls)
	case c.ByteVal != nil:
		return cells(c.ByteVal.Values, c.ByteVal.Nulls)
	case c.I16Val != nil:
		return cells(c.I16Val.Values, c.I16Val.Nulls)
	case c.I32Val != nil:
		return cells(c.I32Val.Values, c.I32Val.Nulls)
	case c.I64Val != nil:
		return cells(c.I64Val.Values, c.I64Val.Nulls)
	case c.DoubleVal != nil:
		return cells(c.DoubleVal.Values, c.DoubleVal.Nulls)
	case c.BinaryVal != nil:
		return cells(c.BinaryVal.Values, c.BinaryVal.Nulls)
	}
	return cells(c.StringVal.Values, c.StringVal.Nulls)
}

func cells[T any](values []T, nulls []byte) (int, func(int) *string) {
	return len(values), func(i int) *string {
		if i/8 < len(nulls) && nulls[i/8]>>(i%8)&1 == 1 {
			return nil
		}
		return new(fmt.Sprint(values[i]))
	}
}
