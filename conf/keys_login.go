package conf

import "math"

// How users prove who they are.
var (
	PasswordFile = declare("hs2d.password.file", text, "", Server,
		"File of users and their bcrypt hashes for the mode `FILE`, as `hs2d passwd` writes it.")
	LoginFailures = declare("hs2d.login.failures.per.minute", integer(1, math.MaxInt32), "10", Server,
		"Failed log-ins allowed for one name from one address. An address gets ten times as many in all.")
)

// LDAP.
var (
	LDAPURL = declare("hive.server2.authentication.ldap.url", text, "", Server,
		"`ldap://` or `ldaps://` URLs, separated by spaces and tried in order.")
	LDAPStartTLS = declare("hs2d.ldap.starttls", boolean, "false", Server,
		"Demand StartTLS on `ldap://` connections.")
	LDAPAuthorities = declare("hs2d.ldap.ca", text, "", Server,
		"PEM file of the authorities that may sign the directory's certificate; empty for the system's.")
	LDAPBase = declare("hive.server2.authentication.ldap.baseDN", text, "", Server,
		"Entry below which users are.")
	LDAPUserKey = declare("hive.server2.authentication.ldap.guidKey", text, "uid", Server,
		"Attribute that holds a user's name.")
	LDAPUserPattern = declare("hive.server2.authentication.ldap.userDNPattern", text, "", Server,
		"DNs to bind as, separated by colons, with `%s` for the user's name.")
	LDAPDomain = declare("hive.server2.authentication.ldap.Domain", text, "", Server,
		"Bind as `name@domain`, as Active Directory allows.")
	LDAPBindDN = declare("hive.server2.authentication.ldap.binddn", text, "", Server,
		"Account that searches for users and groups.")
	LDAPBindPassword = declare("hive.server2.authentication.ldap.bindpw", text, "", Server,
		"Password of that account.")
	LDAPUsers = declare("hive.server2.authentication.ldap.userFilter", list, "", Server,
		"Admit only these users.")
	LDAPRequiredGroups = declare("hive.server2.authentication.ldap.groupFilter", list, "", Server,
		"Admit only members of one of these groups.")
	LDAPGroups = declare("hs2d.ldap.groups", boolean, "false", Server,
		"Take users' groups from the directory, in place of the operating system.")
	LDAPGroupBase = declare("hs2d.ldap.group.base", text, "", Server,
		"Entry below which groups are; empty for that of the users.")
	LDAPGroupClass = declare("hive.server2.authentication.ldap.groupClassKey", text, "groupOfNames", Server,
		"Object class of groups.")
	LDAPMemberKey = declare("hive.server2.authentication.ldap.groupMembershipKey", text, "member", Server,
		"Attribute of a group that holds its members' DNs, or `memberUid` for their names.")
)

// JSON Web Tokens.
var (
	JWTKeys = declare("hive.server2.authentication.jwt.jwks.url", text, "", Server,
		"`https://` or `file://` URL of the key set that signs tokens.")
	JWTIssuer = declare("hs2d.jwt.issuer", text, "", Server,
		"The `iss` that a token must have; empty for any.")
	JWTAudience = declare("hs2d.jwt.audience", text, "", Server,
		"The `aud` that a token must have; if empty, it must have none.")
	JWTUserClaim = declare("hs2d.jwt.user.claim", text, "sub", Server,
		"Claim that holds the user's name.")
)

// Kerberos.
var (
	KerberosPrincipal = declare("hive.server2.authentication.kerberos.principal", text, "", Server,
		"The server's principal, as `hive/host@REALM`. `_HOST` stands for any host in the keytab.")
	KerberosKeytab = declare("hive.server2.authentication.kerberos.keytab", text, "", Server,
		"Keytab of that principal.")
	SPNEGOPrincipal = declare("hive.server2.authentication.spnego.principal", text, "", Server,
		"A second principal, `HTTP/host@REALM`, for browsers and curl.")
	SPNEGOKeytab = declare("hive.server2.authentication.spnego.keytab", text, "", Server,
		"Keytab of the second principal; empty for that of the first.")
)
