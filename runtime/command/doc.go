// Package command runs the statements that change the catalog or the session.
//
// Each command that touches the warehouse is one warehouse.Change, so it happens
// wholly or not at all. It reads its objects again inside the change, under their
// leases. If its table is no longer the one that it was compiled against, it returns
// warehouse.ErrConflict, and the session compiles it again.
package command
