// Package result carries a statement's rows from the engine to a client.
//
// Batches are encoded once, into pages whose cells are already as clients
// receive them: numbers big-endian, all else as text behind its length. A fetch
// then only cuts runs of cells out of pages, and spooling only writes pages.
//
// A [Buffer] lets its query run a bounded way ahead of the client. Pages that
// were fetched are kept, in memory and then on disk up to a quota, so that the
// client can start over.
package result
