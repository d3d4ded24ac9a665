package catalog

import "regexp"

var validName = regexp.MustCompile(`^\w{1,128}$`)

// IsName reports whether Hive's metastore takes a name for a database, table or function.
func IsName(name string) bool { return validName.MatchString(name) }
