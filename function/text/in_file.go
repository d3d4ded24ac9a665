package text

import (
	"strings"

	"hs2d/data/sqlerr"
	"hs2d/data/types"
	"hs2d/function"
)

const maxListFileBytes = 64 << 20

var inFile = &function.Function{
	Name: "in_file", Class: function.GenericUDF + "GenericUDFInFile",
	Usage:    "in_file(text, path)",
	Doc:      "Tests whether the text is a whole line of a file of up to 64 MiB. The path is a constant, and is taken as in LOCATION.",
	Examples: []function.Example{{SQL: "in_file('a', null)", Want: "NULL"}},
	Scalar:   function.TextFirst(2, function.Counted(2, 2, bindInFile)),
}

func bindInFile(call function.Call) (*function.Scalar, error) {
	if call.Args[1].Constant == nil {
		return nil, call.TypeError(1, "a constant string")
	}
	lines := map[string]bool{}
	if path, ok := call.Args[1].Text(); ok {
		contents, err := call.Context.ReadFile(path, maxListFileBytes)
		if err != nil {
			return nil, sqlerr.InvalidArgument.New("'%s': %w", call.Name, err)
		}
		text := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(strings.TrimPrefix(string(contents), "\ufeff"))
		for line := range strings.Lines(text) {
			lines[strings.TrimSuffix(line, "\n")] = true
		}
	}
	return &function.Scalar{
		Args: twoStrings, Result: types.Boolean, Strict: true,
		NewKernel: function.Unary(func(text string) (bool, bool) { return lines[text], true }),
	}, nil
}
