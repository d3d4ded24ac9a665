package shell

import (
	"context"
	"time"

	"hs2d/session"
)

// progressInterval is how often a running statement is asked how far it has come.
const progressInterval = 200 * time.Millisecond

// fetchSize is the number of rows asked for at a time.
const fetchSize = 10_000

// Connection runs statements in one session.
type Connection interface {
	// run passes what a statement gives to out. When ctx ends, it cancels the statement.
	run(ctx context.Context, sql string, out receiver) error
}

// receiver takes what one statement gives.
type receiver interface {
	log(line string)
	progress(fraction float64)
	// columns is called before the first row, and only if the statement gives a result set.
	columns(columns []column)
	// row takes cells that last until it returns, with nil for NULL.
	row(cells [][]byte) error
}

type column struct {
	name    string
	numeric bool
}

// Embedded returns a connection to a session of this process.
func Embedded(s *session.Session) Connection { return embedded{s} }

type embedded struct{ session *session.Session }

func (e embedded) run(ctx context.Context, sql string, out receiver) error {
	op, err := e.session.Start(ctx, session.Statement{SQL: sql})
	if err != nil {
		return err
	}
	defer op.Close()
	defer context.AfterFunc(ctx, op.Cancel)()
	if err := follow(op, out); err != nil || !op.HasRows() {
		return err
	}
	columns := make([]column, len(op.Columns))
	for i, c := range op.Columns {
		columns[i] = column{c.Name, c.Type.IsNumeric()}
	}
	out.columns(columns)
	for more := true; more; {
		rows, err := op.Fetch(ctx, fetchSize, false)
		if err != nil {
			return err
		}
		for cells := range rows.Text() {
			if err := out.row(cells); err != nil {
				return err
			}
		}
		more = rows.More
	}
	return nil
}

// follow reports an operation's log and progress until it is no longer running.
func follow(op *session.Operation, out receiver) error {
	for {
		ctx, cancel := context.WithTimeout(context.Background(), progressInterval)
		status := op.Wait(ctx)
		cancel()
		for cells := range op.FetchLog(0, false).Text() {
			out.log(string(cells[0]))
		}
		if status.State != session.Running {
			return status.Err
		}
		out.progress(op.Progress().Fraction())
	}
}
