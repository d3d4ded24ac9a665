package conf

import "strings"

// Who may do what, once logged in.
var (
	Authorization = declare("hive.security.authorization.enabled", boolean, "false", Server,
		"Check privileges. Unless it is set, they are checked whenever users are authenticated.")
	Administrators = declare("hive.users.in.admin.role", list, "", Server,
		"Users who may `SET ROLE admin`.")
	RoleFolders = declare("hs2d.authorization.folders", text, "", Server,
		"Folders that the members of roles may name in statements, as `/landing=etl;file:/srv/shared=etl,bi`.")
)

// Authenticates reports whether users must prove who they are.
func Authenticates(s *Settings) bool {
	mode := strings.ToUpper(Authentication.Get(s))
	return mode != "NONE" && mode != "NOSASL"
}

// AuthorizationOn reports whether a server with these settings checks privileges.
func AuthorizationOn(s *Settings) bool {
	if Authorization.IsSet(s) {
		return Authorization.Get(s)
	}
	return Authenticates(s)
}
