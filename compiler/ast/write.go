package ast

// Insert is an INSERT, or FROM ... followed by one INSERT or more.
type Insert struct {
	Span
	With []CTE
	// From is the leading FROM clause, or nil. Each branch's Select has this same
	// node for its From, under any lateral views of its own.
	From     TableExpr
	Branches []InsertBranch
}

// InsertBranch sends one query to a table or to a directory.
type InsertBranch struct {
	Span
	Overwrite   bool
	Table       TableName      // unless Directory is set
	Partition   *PartitionSpec // or nil
	IfNotExists bool
	Columns     []Ident
	Directory   *Directory
	Query       *Query
}

// Directory is the target of INSERT OVERWRITE [LOCAL] DIRECTORY.
type Directory struct {
	Span
	Local  bool
	Path   string
	Format Format
}

// Assignment is column = value in a SET clause.
type Assignment struct {
	Column Ident
	Value  Expr
}

// Update is UPDATE Table SET ... [WHERE ...].
type Update struct {
	Span
	Table *Table
	Set   []Assignment
	Where Expr // or nil
}

// Delete is DELETE FROM Table [WHERE ...].
type Delete struct {
	Span
	Table *Table
	Where Expr // or nil
}

// Merge is MERGE INTO Target USING ... ON ... WHEN ....
type Merge struct {
	Span
	With    []CTE
	Target  *Table
	Using   TableExpr
	On      Expr
	Clauses []MergeClause
}

// MergeAction is what a WHEN clause does.
type MergeAction uint8

// The actions. The first two are WHEN MATCHED, the last WHEN NOT MATCHED.
const (
	MergeUpdate MergeAction = iota
	MergeDelete
	MergeInsert
)

// MergeClause is one WHEN clause of a Merge.
type MergeClause struct {
	Span
	Action    MergeAction
	Condition Expr         // after AND, or nil
	Set       []Assignment // of an update
	Columns   []Ident      // of an insert, if listed
	Values    []Expr       // of an insert
}

// Explain is EXPLAIN [options] Statement.
type Explain struct {
	Span
	Extended, Analyze bool
	// Options are the other words, in lower case: formatted, dependency, logical,
	// authorization, cbo, vectorization and so on.
	Options   []string
	Statement Statement
}

// Load is LOAD DATA [LOCAL] INPATH 'Path' [OVERWRITE] INTO TABLE ....
type Load struct {
	Span
	Local, Overwrite bool
	Path             string
	Table            TableName
	Partition        *PartitionSpec // or nil
}

// Export is EXPORT TABLE ... TO 'Path'.
type Export struct {
	Span
	Table     TableName
	Partition *PartitionSpec // or nil
	Path      string
}

// Import is IMPORT [[EXTERNAL] TABLE ...] FROM 'Path' [LOCATION '...'].
type Import struct {
	Span
	External  bool
	Table     *TableName     // or nil
	Partition *PartitionSpec // or nil
	Path      string
	Location  string
}

// DFS is a dfs command, split into words with their quotes removed.
type DFS struct {
	Span
	Args []string
}

func (*Insert) statement()  {}
func (*Update) statement()  {}
func (*Delete) statement()  {}
func (*Merge) statement()   {}
func (*Explain) statement() {}
func (*Load) statement()    {}
func (*Export) statement()  {}
func (*Import) statement()  {}
func (*DFS) statement()     {}
