package datetime

import (
	"hs2d/data/javatime"
	"hs2d/data/sqlerr"
	"hs2d/data/types"
	"hs2d/data/vector"
	"hs2d/data/wide"
	"hs2d/function"
)

// formatter appends the text for row i.
type formatter func(dst []byte, p *javatime.Pattern, zone *javatime.Zone, args []*vector.Vector, i int) []byte

// eachPattern makes a kernel that gives row the pattern of the argument at position,
// or the standard one if the call has no such argument. An invalid pattern gives NULL.
func eachPattern(call function.Call, position int, standard *javatime.Pattern,
	row func(p *javatime.Pattern, zone *javatime.Zone, args []*vector.Vector, i int, out *vector.Vector) error,
) func() function.Kernel {
	return func() function.Kernel {
		zone := javatime.NewZone(call.Context.Zone)
		patterns := function.NewMemo(func(text string) (*javatime.Pattern, error) {
			p, _ := javatime.Compile(text) // nil if it is invalid
			return p, nil
		})
		return function.EachRow(func(args []*vector.Vector, i int, out *vector.Vector) error {
			p := standard
			if position < len(args) {
				if p, _ = patterns.Get(args[position].StringAt(i)); p == nil {
					out.SetNull(i)
					return nil
				}
			}
			return row(p, zone, args, i, out)
		})
	}
}

func formatting(call function.Call, position int, standard *javatime.Pattern, format formatter) func() function.Kernel {
	return eachPattern(call, position, standard,
		func(p *javatime.Pattern, zone *javatime.Zone, args []*vector.Vector, i int, out *vector.Vector) error {
			out.SetAppended(i, format(out.Bytes, p, zone, args, i))
			return nil
		})
}

// checkPattern refuses a second argument that is a constant and no valid pattern.
func checkPattern(call function.Call) error {
	if len(call.Args) != 2 {
		return nil
	}
	pattern, _ := call.Args[1].Text()
	if _, err := javatime.Compile(pattern); err != nil {
		return sqlerr.InvalidArgument.New("'%s': %w", call.Name, err)
	}
	return nil
}

var dateFormat = &function.Function{
	Name: "date_format", Class: function.GenericUDF + "GenericUDFDateFormat",
	Usage:    "date_format(timestamp, pattern)",
	Doc:      "Writes a date or timestamp by a pattern of Java's SimpleDateFormat. An invalid pattern gives NULL.",
	Examples: []function.Example{{SQL: "date_format('2021-08-19 13:47:29', 'EEE d MMM yyyy, h:mm a')", Want: "Thu 19 Aug 2021, 1:47 PM"}},
	Scalar: func(call function.Call) (*function.Scalar, error) {
		return signature{
			args: function.Takes(types.Timestamp, types.String), result: types.String,
			kernel: formatting(call, 1, nil, func(dst []byte, p *javatime.Pattern, zone *javatime.Zone, args []*vector.Vector, i int) []byte {
				return p.AppendWallClock(dst, args[0].Wides[i], zone)
			}),
		}.bind(call)
	},
}

var fromUnixTime = &function.Function{
	Name: "from_unixtime", Class: function.UDF + "UDFFromUnixTime",
	Usage:    "from_unixtime(seconds[, pattern])",
	Doc:      "Writes seconds from 1970 as a time in the session's zone, by a Java date pattern or as yyyy-MM-dd HH:mm:ss.",
	Examples: []function.Example{{SQL: "from_unixtime(1629380849, 'yyyy-MM')", Want: "2021-08"}},
	Scalar: func(call function.Call) (*function.Scalar, error) {
		if err := checkPattern(call); err != nil {
			return nil, err
		}
		kernel := formatting(call, 1, dateTimePattern, func(dst []byte, p *javatime.Pattern, zone *javatime.Zone, args []*vector.Vector, i int) []byte {
			return p.AppendInstant(dst, args[0].Ints[i], zone)
		})
		return function.Overloads(
			function.Overload{Args: function.Takes(types.BigInt), Result: types.String, Kernel: kernel},
			function.Overload{Args: function.Takes(types.BigInt, types.String), Result: types.String, Kernel: kernel},
		)(call)
	},
}

var unixTimestamp = &function.Function{
	Name: "unix_timestamp", Class: function.GenericUDF + "GenericUDFUnixTimeStamp",
	Usage:    "unix_timestamp([time[, pattern]])",
	Doc:      "Is to_unix_timestamp, and with no argument returns the second at which the statement began.",
	Examples: []function.Example{{SQL: "unix_timestamp('19/Aug/2021:13:47:29 +0000', 'dd/MMM/yyyy:HH:mm:ss Z')", Want: "1629380849"}},
	Scalar: func(call function.Call) (*function.Scalar, error) {
		if len(call.Args) == 0 {
			return function.Constant(vector.OfInts(types.BigInt, call.Context.Now.Unix())), nil
		}
		return toUnixTimestamp.Scalar(call)
	},
}

var toUnixTimestamp = &function.Function{
	Name: "to_unix_timestamp", Class: function.GenericUDF + "GenericUDFToUnixTimeStamp",
	Usage: "to_unix_timestamp(time[, pattern])",
	Doc: "Counts the seconds from 1970 to a time in the session's zone. " +
		"Text is read by a Java date pattern, or as yyyy-MM-dd HH:mm:ss, and gives NULL if it does not fit.",
	Examples: []function.Example{{SQL: "to_unix_timestamp('2021-08-19T13:47:29Z', \"yyyy-MM-dd'T'HH:mm:ssX\")", Want: "1629380849"}},
	Scalar: function.Counted(1, 2, func(call function.Call) (*function.Scalar, error) {
		scalar := &function.Scalar{Args: function.Takes(types.String, types.String)[:len(call.Args)], Result: types.BigInt, Strict: true}
		switch t := call.Args[0].Type; {
		case t.IsTemporal():
			scalar.Args[0], scalar.NewKernel = types.TimestampLocal, function.Unary(func(instant wide.Int) (int64, bool) { return wholeSeconds(instant), true })
		case t.IsText() || t.Kind == types.KindVoid:
			scalar.NewKernel = eachPattern(call, 1, dateTimePattern, parseSeconds)
			return scalar, checkPattern(call)
		default:
			return nil, call.NoMatch()
		}
		return scalar, nil
	}),
}

func parseSeconds(p *javatime.Pattern, zone *javatime.Zone, args []*vector.Vector, i int, out *vector.Vector) error {
	instant, ok := p.Parse(args[0].StringAt(i), zone)
	if out.Ints[i] = wholeSeconds(instant); !ok {
		out.SetNull(i)
	}
	return nil
}

// wholeSeconds rounds towards 1970, as Hive does.
func wholeSeconds(instant wide.Int) int64 { return milliseconds(instant) / 1000 }

var toEpochMilli = &function.Function{
	Name: "to_epoch_milli", Class: function.GenericUDF + "GenericUDFEpochMilli",
	Usage:    "to_epoch_milli(timestamp)",
	Doc:      "Counts the milliseconds from 1970 to an instant. A timestamp with no zone is taken to be in UTC.",
	Examples: []function.Example{{SQL: "to_epoch_milli(timestamp '1970-01-01 00:00:01.5')", Want: "1500"}},
	Scalar: function.Generic(
		function.Overload{Args: function.Takes(types.Timestamp), Result: types.BigInt, Kernel: function.Unary(epochMilli)},
		function.Overload{Args: function.Takes(types.TimestampLocal), Result: types.BigInt, Kernel: function.Unary(epochMilli)},
	),
}

func epochMilli(ts wide.Int) (int64, bool) { return milliseconds(ts), true }

func milliseconds(ts wide.Int) int64 { return ts.Hi*1000 + int64(ts.Lo)/1e6 }
