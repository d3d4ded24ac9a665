package url

import (
	"strings"

	"hs2d/data/javaregex"
	"hs2d/data/types"
	"hs2d/data/vector"
	"hs2d/function"
	"hs2d/function/table"
)

var parseURL = &function.Function{
	Name: "parse_url", Class: function.UDF + "UDFParseUrl",
	Usage: "parse_url(url, part[, key])",
	Doc: "Returns a URL's HOST, PATH, QUERY, REF, PROTOCOL, FILE, AUTHORITY or USERINFO, not decoded. " +
		"With QUERY, a key picks the value of one parameter.",
	Examples: []function.Example{
		{SQL: "parse_url('https://example.org/a?q=1', 'HOST')", Want: "example.org"},
		{SQL: "parse_url('https://example.org/a?q=1', 'QUERY', 'q')", Want: "1"},
	},
	Scalar: function.Overloads(
		function.Overload{Args: function.Takes(types.String, types.String), Result: types.String, Kernel: newKernel},
		function.Overload{Args: function.Takes(types.String, types.String, types.String), Result: types.String, Kernel: newKernel},
	),
}

func newKernel() function.Kernel {
	r := newReader()
	return function.EachRow(func(args []*vector.Vector, i int, out *vector.Vector) error {
		var part []byte
		switch name := args[1].StringAt(i); {
		case !r.parse(args[0].BytesAt(i)):
		case len(args) == 2:
			part = r.named(name)
		case name == "QUERY":
			part = r.parameter(args[2].StringAt(i))
		}
		if part == nil {
			out.SetNull(i)
		} else {
			out.SetBytes(i, part)
		}
		return nil
	})
}

var parseURLTuple = &function.Function{
	Name: "parse_url_tuple", Class: function.GenericUDF + "GenericUDTFParseUrlTuple",
	Usage:    "parse_url_tuple(url, part, ...)",
	Doc:      "Gives one row with the parts of a URL, named as for parse_url. QUERY:key picks the value of one parameter.",
	Examples: []function.Example{{SQL: "parse_url_tuple('https://example.org/a?q=1', 'PATH', 'QUERY:q')", Want: "/a\t1"}},
	Table: table.Tuple(func() table.PartReader {
		r := newReader()
		return table.PartReader{Open: r.parse, Append: func(dst []byte, name string) ([]byte, bool) {
			part := r.named(name)
			if key, ok := strings.CutPrefix(name, "QUERY:"); ok {
				part = r.parameter(key)
			}
			return append(dst, part...), part != nil
		}}
	}),
}

type reader struct {
	parts
	keys *function.Memo[*javaregex.Matcher]
}

// newReader makes a reader that takes keys as Hive does, for regular expressions.
func newReader() *reader {
	return &reader{keys: function.NewMemo(func(key string) (*javaregex.Matcher, error) {
		return javaregex.Compile("(?:&|^)" + key + "=([^&]*)")
	})}
}

// parameter returns the first value of a key in the query, or nil.
func (r *reader) parameter(key string) []byte {
	if isPlain(key) {
		for rest := r.query; rest != nil; {
			var pair []byte
			if pair, rest = cut(rest, '&'); len(pair) > len(key) && pair[len(key)] == '=' && string(pair[:len(key)]) == key {
				return pair[len(key)+1:]
			}
		}
		return nil
	}
	m, err := r.keys.Get(key)
	if err != nil || r.query == nil {
		return nil
	}
	if m.Reset(r.query); m.Find() {
		if start, end := m.Bounds(m.Groups()); start >= 0 {
			return r.query[start:end]
		}
	}
	return nil
}

func isPlain(key string) bool {
	for _, c := range []byte(key) {
		if (c|0x20)-'a' >= 26 && c-'0' > 9 && c != '_' && c != '-' {
			return false
		}
	}
	return true
}
