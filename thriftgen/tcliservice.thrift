// The HiveServer2 wire protocol, versions 6 to 10.
//
// Only method names, field numbers and enum values travel. Calls with the same
// shape therefore share a struct, and fields that hs2d never reads or writes
// are left out: Thrift skips what it does not know.
namespace go tcli

// ---- Outcomes and handles ----

enum StatusCode {
  SUCCESS = 0
  ERROR = 3
}

struct Status {
  1: StatusCode code
  2: optional list<string> info
  3: optional string sqlState
  4: optional i32 errorCode
  5: optional string message
}

struct Identifier {
  1: binary guid
  2: binary secret
}

// gohive sends an empty one after a refused OpenSession.
struct SessionHandle {
  1: Identifier identifier
}

enum OperationKind {
  EXECUTE_STATEMENT = 0
  GET_TYPE_INFO = 1
  GET_CATALOGS = 2
  GET_SCHEMAS = 3
  GET_TABLES = 4
  GET_TABLE_TYPES = 5
  GET_COLUMNS = 6
  GET_FUNCTIONS = 7
}

struct OperationHandle {
  1: Identifier identifier
  2: OperationKind kind
  3: bool hasResultSet
}

struct SessionRequest {
  1: required SessionHandle session
}

struct OperationRequest {
  1: required OperationHandle operation
}

struct StatusReply {
  1: Status status
}

struct OperationReply {
  1: Status status
  2: optional OperationHandle operation
}

// ---- Sessions ----

// On the wire a version is its number less one.
enum Version {
  V6 = 5
  V7 = 6
  V8 = 7
  V9 = 8
  V10 = 9
}

struct OpenSessionRequest {
  1: required Version version
  2: optional string user = ""
  4: optional map<string, string> configuration
}

struct OpenSessionReply {
  1: Status status
  2: Version version
  3: optional SessionHandle session
  4: optional map<string, string> configuration
}

struct ClientInfoRequest {
  1: required SessionHandle session
  2: optional map<string, string> info
}

// The numbers are those of ODBC's SQLGetInfo.
enum InfoKind {
  SERVER_NAME = 13
  SEARCH_PATTERN_ESCAPE = 14
  DBMS_NAME = 17
  DBMS_VERSION = 18
  IDENTIFIER_QUOTE = 29
  MAX_COLUMN_NAME_LENGTH = 30
  MAX_SCHEMA_NAME_LENGTH = 32
  MAX_TABLE_NAME_LENGTH = 35
  USER_NAME = 47
  ODBC_KEYWORDS = 10006
}

struct InfoRequest {
  1: required SessionHandle session
  2: required InfoKind kind
}

union InfoValue {
  1: string text
  6: i64 length
}

struct InfoReply {
  1: Status status
  2: InfoValue value
}

// ---- Statements ----

struct ExecuteRequest {
  1: required SessionHandle session
  2: required string statement
  3: optional map<string, string> overlay
  4: optional bool background = false
  5: optional i64 timeoutSeconds = 0
}

enum OperationState {
  RUNNING = 1
  FINISHED = 2
  CANCELED = 3
  FAILED = 5
  TIMED_OUT = 8
}

enum ProgressState {
  IN_PROGRESS = 0
  COMPLETE = 1
  NOT_AVAILABLE = 2
}

// A table that beeline redraws in place.
struct Progress {
  1: list<string> headers
  2: list<list<string>> rows
  3: double fraction
  4: ProgressState state
  5: string footer
  6: i64 startMillis
}

struct OperationStatusRequest {
  1: required OperationHandle operation
  2: optional bool wantProgress = false
}

struct OperationStatusReply {
  1: Status status
  2: optional OperationState state
  3: optional string sqlState
  4: optional i32 errorCode
  5: optional string message
  7: optional i64 startMillis
  8: optional i64 endMillis
  9: optional bool hasResultSet
  10: optional Progress progress
  11: optional i64 modifiedRows
}

struct QueryIdReply {
  1: string queryId
}

// ---- The shape of a result ----

enum TypeId {
  BOOLEAN = 0
  TINYINT = 1
  SMALLINT = 2
  INT = 3
  BIGINT = 4
  FLOAT = 5
  DOUBLE = 6
  STRING = 7
  TIMESTAMP = 8
  BINARY = 9
  ARRAY = 10
  MAP = 11
  STRUCT = 12
  DECIMAL = 15
  DATE = 17
  VARCHAR = 18
  CHAR = 19
}

union Qualifier {
  1: i32 number
}

struct Qualifiers {
  1: map<string, Qualifier> byName
}

struct FlatType {
  1: TypeId typeId
  2: optional Qualifiers qualifiers
}

// The protocol can describe nested types, but no client reads them.
union TypeEntry {
  1: FlatType flat
}

struct TypeDescription {
  1: list<TypeEntry> entries
}

struct ColumnDescription {
  1: string name
  2: TypeDescription description
  3: i32 position
}

struct Schema {
  1: list<ColumnDescription> columns
}

struct SchemaReply {
  1: Status status
  2: optional Schema schema
}

// ---- Rows ----

enum Orientation {
  NEXT = 0
  FIRST = 4
}

const i16 SOURCE_LOG = 1

struct FetchRequest {
  1: required OperationHandle operation
  2: required Orientation orientation
  3: required i64 maxRows
  4: optional i16 source = 0
}

// The server writes field 3 itself, straight from its buffers (server/rows.go):
//
//   RowSet { 1: i64 offset, 2: list<struct> (empty), 3: list<Column> }
//   Column, a union of Cells<T>: 1 bool, 2 i8, 3 i16, 4 i32, 5 i64, 6 double, 7 string, 8 binary
//   Cells<T> { 1: list<T> values, 2: binary nulls }
struct FetchReply {
  1: Status status
  2: optional bool more
}

// ---- Metadata ----

// An absent pattern matches everything. The catalog, field 2, never filters.
struct SearchRequest {
  1: required SessionHandle session
  3: optional string schema
  4: optional string name
}

struct TablesRequest {
  1: required SessionHandle session
  3: optional string schema
  4: optional string table
  5: optional list<string> tableTypes
}

struct ColumnsRequest {
  1: required SessionHandle session
  3: optional string schema
  4: optional string table
  5: optional string column
}

struct CrossReferenceRequest {
  1: required SessionHandle session
  3: optional string parentSchema = ""
  4: optional string parentTable = ""
  6: optional string childSchema = ""
  7: optional string childTable = ""
}

service TCLIService {
  OpenSessionReply OpenSession(1: required OpenSessionRequest request)
  StatusReply CloseSession(1: required SessionRequest request)
  StatusReply SetClientInfo(1: required ClientInfoRequest request)
  InfoReply GetInfo(1: required InfoRequest request)

  OperationReply ExecuteStatement(1: required ExecuteRequest request)
  OperationStatusReply GetOperationStatus(1: required OperationStatusRequest request)
  QueryIdReply GetQueryId(1: required OperationRequest request)
  SchemaReply GetResultSetMetadata(1: required OperationRequest request)
  FetchReply FetchResults(1: required FetchRequest request)
  StatusReply CancelOperation(1: required OperationRequest request)
  StatusReply CloseOperation(1: required OperationRequest request)

  OperationReply GetTypeInfo(1: required SessionRequest request)
  OperationReply GetCatalogs(1: required SessionRequest request)
  OperationReply GetTableTypes(1: required SessionRequest request)
  OperationReply GetSchemas(1: required SearchRequest request)
  OperationReply GetTables(1: required TablesRequest request)
  OperationReply GetColumns(1: required ColumnsRequest request)
  OperationReply GetFunctions(1: required SearchRequest request)
  OperationReply GetPrimaryKeys(1: required SearchRequest request)
  OperationReply GetCrossReference(1: required CrossReferenceRequest request)

  StatusReply GetDelegationToken(1: required SessionRequest request)
  StatusReply CancelDelegationToken(1: required SessionRequest request)
  StatusReply RenewDelegationToken(1: required SessionRequest request)
}
