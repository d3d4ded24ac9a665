package metastore

import "time"

// Server is a process that has the metastore open.
type Server struct {
	ID string
	// Heartbeat is when it was last heard from; the epoch once it has been expelled.
	Heartbeat time.Time
	// OldestRead is a time before which none of its running statements began.
	OldestRead time.Time
}

// Servers returns the registered servers.
func (tx *Tx) Servers() (servers []Server, err error) {
	var id string
	var heartbeat, oldest int64
	tx.scan("SELECT SERVER_ID, HEARTBEAT, OLDEST_READ FROM HS2D_SERVERS ORDER BY SERVER_ID", nil, []any{&id, &heartbeat, &oldest},
		func() { servers = append(servers, Server{id, time.UnixMilli(heartbeat), time.UnixMilli(oldest)}) })
	return servers, tx.err
}

// Register adds a server.
func (tx *Tx) Register(s Server) error {
	tx.exec("INSERT INTO HS2D_SERVERS (HEARTBEAT, OLDEST_READ, SERVER_ID) VALUES (?, ?, ?)",
		s.Heartbeat.UnixMilli(), s.OldestRead.UnixMilli(), s.ID)
	return tx.err
}

// Beat updates a server's times, and reports whether it is still registered.
func (tx *Tx) Beat(s Server) (registered bool, err error) {
	matched := tx.exec("UPDATE HS2D_SERVERS SET HEARTBEAT = ?, OLDEST_READ = ? WHERE SERVER_ID = ? AND HEARTBEAT > 0",
		s.Heartbeat.UnixMilli(), s.OldestRead.UnixMilli(), s.ID)
	return matched > 0, tx.err
}

// Registered reports whether a server is registered, and keeps it so until the
// transaction ends.
func (tx *Tx) Registered(id string) (bool, error) {
	found := tx.names("SELECT SERVER_ID FROM HS2D_SERVERS WHERE SERVER_ID = ? AND HEARTBEAT > 0"+tx.store.forShare, id)
	return len(found) > 0, tx.err
}

// Expel ends a server's registration, so that it can commit nothing more, but keeps
// its row as a reminder to clean up after it.
func (tx *Tx) Expel(id string) error {
	tx.exec("UPDATE HS2D_SERVERS SET HEARTBEAT = 0 WHERE SERVER_ID = ?", id)
	return tx.err
}

// Deregister removes a server.
func (tx *Tx) Deregister(id string) error {
	tx.exec("DELETE FROM HS2D_SERVERS WHERE SERVER_ID = ?", id)
	return tx.err
}
