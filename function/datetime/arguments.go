package datetime

import (
	"slices"

	"hs2d/data/javatime"
	"hs2d/data/types"
	"hs2d/data/value"
	"hs2d/data/vector"
	"hs2d/data/wide"
	"hs2d/function"
)

var (
	datePattern     = javatime.MustCompile("yyyy-MM-dd")
	dateTimePattern = javatime.MustCompile("yyyy-MM-dd HH:mm:ss")
	firstDay        = value.Days(1, 1, 1)
)

// leadingDate reads the date that text begins with.
func leadingDate(text string) (int64, bool) {
	const length = len("yyyy-MM-dd")
	if len(text) == length || len(text) > length && text[length]-'0' > 9 {
		if days, ok := value.ParseDate([]byte(text[:length])); ok {
			return days, true
		}
	}
	ts, ok := datePattern.Parse(text, nil)
	return value.DateOf(ts), ok && value.DateOf(ts) >= firstDay
}

// leadingTimestamp reads a whole timestamp, or else the midnight of leadingDate.
func leadingTimestamp(text string) (wide.Int, bool) {
	if len(text) == len("yyyy-MM-dd HH:mm:ss") {
		if ts, ok := dateTimePattern.Parse(text, nil); ok {
			return ts, value.DateOf(ts) >= firstDay
		}
	}
	if ts, ok := value.ParseTimestamp(value.TrimBlanks([]byte(text))); ok {
		return ts, true
	}
	days, ok := leadingDate(text)
	return value.Midnight(days), ok
}

// signature describes a strict function that takes dates or timestamps, each of which
// may be given as a date, a timestamp or text.
type signature struct {
	args     []*types.Type
	optional int // how many of the last arguments may be left out
	result   *types.Type
	kernel   func() function.Kernel
	// noMatch says that a wrong primitive type is error 10014, not 10016.
	noMatch bool
}

func (s signature) bind(call function.Call) (*function.Scalar, error) {
	if err := call.Arity(len(s.args)-s.optional, len(s.args)); err != nil {
		return nil, err
	}
	if err := call.Primitives(); err != nil {
		return nil, err
	}
	args := slices.Clone(s.args[:len(call.Args)])
	var texts []int
	for i, wanted := range args {
		switch given := call.Args[i].Type; {
		case wanted.IsTemporal() && given.IsText():
			args[i], texts = types.String, append(texts, i)
		case wanted.IsTemporal() && given.IsTemporal(), function.Converts(given, wanted):
		case s.noMatch:
			return nil, call.NoMatch()
		default:
			return nil, call.TypeError(i, wanted.String())
		}
	}
	newKernel := s.kernel
	for _, i := range texts {
		newKernel = parsingFirst(i, s.args[i], newKernel)
	}
	return &function.Scalar{Args: args, Result: s.result, Strict: true, NewKernel: newKernel}, nil
}

// parsingFirst makes a kernel that reads the text of one argument as a date or
// timestamp, and hands that to another kernel in its place.
func parsingFirst(position int, as *types.Type, newKernel func() function.Kernel) func() function.Kernel {
	newParser := function.Unary(leadingDate)
	if as.Kind != types.KindDate {
		newParser = function.Unary(leadingTimestamp)
	}
	return func() function.Kernel {
		parse, kernel, parsed := newParser(), newKernel(), vector.New(as, 0)
		var replaced []*vector.Vector
		return func(args []*vector.Vector, out *vector.Vector) error {
			parsed.Reset(out.Len)
			parsed.AddNulls(out.Nulls)
			if err := parse(args[position:], parsed); err != nil {
				return err
			}
			out.AddNulls(parsed.Nulls)
			replaced = append(replaced[:0], args...)
			replaced[position] = parsed
			return kernel(replaced, out)
		}
	}
}
