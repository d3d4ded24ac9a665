// Package auth finds out who a client is. It knows nothing of Thrift.
//
// An [Authenticator] holds the modes that hive.server2.authentication lists: a
// password file and LDAP for passwords, JWT for bearer tokens, and Kerberos. Every
// attempt passes one throttle and leaves a failure's cause in the audit log. The
// client learns only that it failed, and so not which users exist.
//
// HTTP clients send their password with every call, so a right one is remembered
// for a minute, as a keyed hash. A Kerberos token is good only once, so it earns a cookie.
package auth
