package conf

import (
	"errors"
	"fmt"
	"os"
	"os/user"
	"regexp"
	"runtime"
	"strings"
	"sync"
)

const (
	maxExpansionDepth  = 40
	maxExpansionGrowth = 64 << 20
)

var reference = regexp.MustCompile(`\$\{[^}$ ]+\}`)

// Expand replaces each ${name} that lookup knows, and then the references in
// what it put in. Unknown names stay as they are written.
func Expand(text string, lookup func(name string) (string, bool)) (string, error) {
	growth := 0
	for range maxExpansionDepth + 1 {
		if !strings.Contains(text, "${") {
			return text, nil
		}
		replaced := false
		text = reference.ReplaceAllStringFunc(text, func(written string) string {
			value, ok := lookup(written[2 : len(written)-1])
			if growth += len(value); !ok || growth > maxExpansionGrowth {
				return written
			}
			replaced = true
			return value
		})
		if growth > maxExpansionGrowth {
			return "", errors.New("variable substitution adds more than 64 MiB")
		}
		if !replaced {
			return text, nil
		}
	}
	return "", fmt.Errorf("variable substitution is more than %d levels deep; does a variable refer to itself?", maxExpansionDepth)
}

// SystemProperties returns the Java system properties that scripts and site
// files refer to as ${system:name}. The caller must not change the map.
var SystemProperties = sync.OnceValue(func() map[string]string {
	properties := map[string]string{
		"file.encoding":  "UTF-8",
		"file.separator": string(os.PathSeparator),
		"java.io.tmpdir": os.TempDir(),
		"os.arch":        runtime.GOARCH,
		"os.name":        runtime.GOOS,
	}
	if account, err := user.Current(); err == nil {
		properties["user.name"], properties["user.home"] = account.Username, account.HomeDir
	}
	if dir, err := os.Getwd(); err == nil {
		properties["user.dir"] = dir
	}
	return properties
})
