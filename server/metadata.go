package server

import (
	"context"

	"hs2d/session"
	"hs2d/session/metadata"
	"hs2d/thriftgen/tcli"
)

func (h *handler) list(ctx context.Context, handle *tcli.SessionHandle, kind tcli.OperationKind, listing metadata.Listing) (*tcli.OperationReply, error) {
	return h.start(handle, kind, func(s *session.Session) (*session.Operation, error) { return s.List(ctx, listing) })
}

func (h *handler) GetTypeInfo(ctx context.Context, request *tcli.SessionRequest) (*tcli.OperationReply, error) {
	return h.list(ctx, request.Session, tcli.OperationKind_GET_TYPE_INFO, metadata.Types())
}

func (h *handler) GetCatalogs(ctx context.Context, request *tcli.SessionRequest) (*tcli.OperationReply, error) {
	return h.list(ctx, request.Session, tcli.OperationKind_GET_CATALOGS, metadata.Catalogs())
}

func (h *handler) GetTableTypes(ctx context.Context, request *tcli.SessionRequest) (*tcli.OperationReply, error) {
	return h.list(ctx, request.Session, tcli.OperationKind_GET_TABLE_TYPES, metadata.TableTypes())
}

func (h *handler) GetSchemas(ctx context.Context, request *tcli.SearchRequest) (*tcli.OperationReply, error) {
	return h.list(ctx, request.Session, tcli.OperationKind_GET_SCHEMAS, metadata.Schemas(request.GetSchema()))
}

func (h *handler) GetTables(ctx context.Context, request *tcli.TablesRequest) (*tcli.OperationReply, error) {
	listing := metadata.Tables(request.GetSchema(), pattern(request.Table), request.TableTypes)
	return h.list(ctx, request.Session, tcli.OperationKind_GET_TABLES, listing)
}

func (h *handler) GetColumns(ctx context.Context, request *tcli.ColumnsRequest) (*tcli.OperationReply, error) {
	listing := metadata.Columns(request.GetSchema(), pattern(request.Table), pattern(request.Column))
	return h.list(ctx, request.Session, tcli.OperationKind_GET_COLUMNS, listing)
}

func (h *handler) GetFunctions(ctx context.Context, request *tcli.SearchRequest) (*tcli.OperationReply, error) {
	return h.list(ctx, request.Session, tcli.OperationKind_GET_FUNCTIONS, metadata.Functions(pattern(request.Name)))
}

// The protocol has no kind for the two calls about keys; Hive uses that of GetFunctions.

func (h *handler) GetPrimaryKeys(ctx context.Context, request *tcli.SearchRequest) (*tcli.OperationReply, error) {
	table := metadata.TableName{Schema: request.GetSchema(), Table: request.GetName()}
	return h.list(ctx, request.Session, tcli.OperationKind_GET_FUNCTIONS, metadata.PrimaryKeys(table))
}

func (h *handler) GetCrossReference(ctx context.Context, request *tcli.CrossReferenceRequest) (*tcli.OperationReply, error) {
	parent := metadata.TableName{Schema: request.ParentSchema, Table: request.ParentTable}
	child := metadata.TableName{Schema: request.ChildSchema, Table: request.ChildTable}
	return h.list(ctx, request.Session, tcli.OperationKind_GET_FUNCTIONS, metadata.ForeignKeys(parent, child))
}

func pattern(given *string) string {
	if given == nil {
		return "%"
	}
	return *given
}
