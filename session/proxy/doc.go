// Package proxy decides whether one user may act as another, by Hadoop's
// hadoop.proxyuser.* rules. Nothing is allowed unless a rule says so.
package proxy
