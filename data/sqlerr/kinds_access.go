package sqlerr

// Denied is a statement that its user has no right to.
var Denied = &Kind{Code: genericCode, State: "42000", Exception: "HiveAccessControlException", Text: "Permission denied:"}
