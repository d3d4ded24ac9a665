// Package charset finds character sets by the names that Java knows them by.
package charset

import (
	"fmt"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/ianaindex"
)

// Named returns the character set with a registered name, or a common one such as utf8.
func Named(name string) (encoding.Encoding, error) {
	set, err := ianaindex.IANA.Encoding(name)
	if err != nil || set == nil {
		set, err = htmlindex.Get(name)
	}
	if err != nil {
		return nil, fmt.Errorf("unknown character set %q", name)
	}
	return set, nil
}
