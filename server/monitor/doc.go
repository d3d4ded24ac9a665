// Package monitor serves what operators look at: the status page, health checks
// and metrics.
//
// The page is three static files and a JSON call that it repeats every second. Its
// script writes clients' text only into text nodes, and its content security policy
// would run no script that got in some other way. Administrators see and cancel
// everybody's queries, other users their own.
package monitor
