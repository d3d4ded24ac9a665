package session

import (
	"regexp"

	"hs2d/conf"
)

// assignmentSyntax finds 'key' = 'value' and key = 'value'. The value may be cut short.
var assignmentSyntax = regexp.MustCompile(`(?s)([\w.-]+)(['"\x60]?\s*=\s*)(?:'(?:[^'\\]|\\.)*'?|"(?:[^"\\]|\\.)*"?)`)

// redact hides the strings that a statement gives to properties or columns with the names of secrets.
func redact(sql string) string {
	return assignmentSyntax.ReplaceAllStringFunc(sql, func(assignment string) string {
		if parts := assignmentSyntax.FindStringSubmatch(assignment); conf.IsSecret(parts[1]) {
			return parts[1] + parts[2] + "'***'"
		}
		return assignment
	})
}
