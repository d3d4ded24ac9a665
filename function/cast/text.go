package cast

import (
	"bytes"
	"slices"

	"hs2d/data/types"
	"hs2d/data/value"
	"hs2d/data/vector"
	"hs2d/data/wide"
	"hs2d/function"
)

// toText casts to string, varchar, char or binary.
func toText(from, to *types.Type, ctx *function.Context) maker {
	switch {
	case from.Kind == types.KindChar && to.Kind == types.KindBinary: // which keeps the padding
	case from.Layout() == types.Strings:
		return loop(func(in, out *vector.Vector) {
			copy(out.Spans, in.Spans)
			out.Borrow(in.Bytes)
			if to.Length > 0 {
				for i := range out.Spans {
					out.Spans[i].Len = uint32(len(value.Fit(in.BytesAt(i), to)))
				}
			}
		})
	case to.Kind == types.KindBinary:
		return nil
	case to.Length > 0:
		return through(from, types.String, to, ctx)
	case from.Kind == types.KindBoolean:
		return function.UnaryText(func(dst []byte, truth bool) ([]byte, bool) {
			if truth {
				return append(dst, "TRUE"...), true
			}
			return append(dst, "FALSE"...), true
		})
	case from.Kind == types.KindTimestampLocal:
		return function.UnaryText(func(dst []byte, instant wide.Int) ([]byte, bool) {
			return value.AppendInstant(dst, instant, ctx.Zone), true
		})
	}
	return loop(func(in, out *vector.Vector) {
		for i := range out.Len {
			if !out.IsNull(i) {
				out.SetAppended(i, value.Append(out.Bytes, in, i))
			}
		}
	})
}

var falseWords = []string{"", "false", "off", "no", "0"}

func fromText(to *types.Type, ctx *function.Context) maker {
	switch to.Kind {
	case types.KindVoid:
		return nil
	case types.KindBoolean:
		return function.Unary(func(text []byte) (bool, bool) {
			return !slices.ContainsFunc(falseWords, func(word string) bool { return bytes.EqualFold(text, []byte(word)) }), true
		})
	case types.KindDate:
		return function.Unary(func(text []byte) (int64, bool) {
			if days, ok := value.ParseDate(text); ok {
				return days, true
			}
			ts, ok := value.ParseTimestamp(value.TrimBlanks(text))
			return value.DateOf(ts), ok
		})
	case types.KindTimestampLocal:
		return function.Unary(func(text []byte) (wide.Int, bool) { return value.ParseInstant(value.TrimBlanks(text), ctx.Zone) })
	}
	set := value.Setter(to)
	return loop(func(in, out *vector.Vector) {
		for i := range out.Len {
			if !out.IsNull(i) {
				set(out, i, value.TrimBlanks(in.BytesAt(i)))
			}
		}
	})
}
