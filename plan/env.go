package plan

import (
	"context"
	"time"

	"hs2d/conf"
	"hs2d/data/catalog"
	"hs2d/data/types"
	"hs2d/function"
	"hs2d/storage/format"
)

// Env is what a statement sees of its session and of the warehouse.
type Env struct {
	*State
	User     string
	Settings *conf.Settings
	Catalog  Catalog
	Access   Access
	Code     UserCode
	// Guard is set by the compiler, if privileges are checked.
	Guard Guard
	Now   time.Time // when the statement began
	// Log adds a line to the operation's log.
	Log func(line string)
	// Files opens the files that Catalog lists.
	Files format.Opener
	// Inspect returns the splits and statistics of a file, which the server caches.
	Inspect func(ctx context.Context, table *catalog.Table, partition *catalog.Partition, file catalog.File) (format.Layout, error)
}

// State is the part of a session that commands change.
type State struct {
	Database string
	// Role is what SET ROLE named: a role, "none", or "" for all but admin.
	Role string
	// Functions maps the name of a temporary function to its class.
	Functions map[string]string
	Macros    map[string]*Macro
}

// Macro is a temporary macro.
type Macro struct {
	Parameters []string
	Types      []*types.Type
	Body       string // an expression
}

// Catalog is one statement's consistent view of the warehouse. An object that does
// not exist is nil, with no error.
type Catalog interface {
	Database(ctx context.Context, name string) (*catalog.Database, error)
	Databases(ctx context.Context) ([]string, error)
	Table(ctx context.Context, database, name string) (*catalog.Table, error)
	Tables(ctx context.Context, database string) ([]catalog.TableSummary, error)
	Function(ctx context.Context, database, name string) (*catalog.Function, error)
	Functions(ctx context.Context) ([]*catalog.Function, error)
	// ReadFile returns a small file that a statement names, such as an Avro schema.
	ReadFile(ctx context.Context, path string, limit int64) ([]byte, error)
	// PartitionsByName returns those of the named partitions that exist.
	PartitionsByName(ctx context.Context, table *catalog.Table, names []string) ([]*catalog.Partition, error)
	// PartitionNames returns the escaped names, such as year=2024/month=1, in order.
	PartitionNames(ctx context.Context, table *catalog.Table) ([]string, error)
	// Files lists the data files of the named partitions, or of a table that has no
	// partition keys. They stay readable until the statement ends.
	Files(ctx context.Context, table *catalog.Table, partitionNames []string) ([]PartitionFiles, error)
}

// FunctionContext returns what functions see of the statement.
func (e *Env) FunctionContext(ctx context.Context) *function.Context {
	return &function.Context{
		User: e.User, Database: e.Database, Now: e.Now,
		Zone: conf.TimeZone.Get(e.Settings), Settings: e.Settings, Done: ctx.Done(), JavaClass: e.javaClass,
		Groups: func() ([]string, error) { return e.Access.Groups(ctx, e.User) },
		ReadFile: func(path string, limit int64) ([]byte, error) {
			return e.Catalog.ReadFile(ctx, path, limit)
		},
	}
}

func (e *Env) javaClass(class string) (*function.Function, error) {
	if err := e.Code.CheckAdding(); err != nil {
		return nil, err
	}
	return e.Code.Function(class, class, nil)
}
