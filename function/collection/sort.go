package collection

import (
	"slices"
	"strings"

	"hs2d/data/sqlerr"
	"hs2d/data/types"
	"hs2d/data/vector"
	"hs2d/function"
)

var sortArray = &function.Function{
	Name: "sort_array", Class: function.GenericUDF + "GenericUDFSortArray",
	Usage:    "sort_array(array)",
	Doc:      "Sorts the elements upwards, NULL first.",
	Examples: []function.Example{{SQL: "sort_array(array(3, null, 1))", Want: "[null,1,3]"}},
	Scalar: onArray(1, 1, func(_ function.Call, array *types.Type) (*function.Scalar, error) {
		return sorting(array, func(v *vector.Vector, a, b int) int { return vector.Compare(v, a, v, b) }), nil
	}),
}

func sorting(array *types.Type, compare func(elements *vector.Vector, a, b int) int) *function.Scalar {
	pick := func(rows []int32, args []*vector.Vector, i int) []int32 {
		first, elements := len(rows), args[0].Children[0]
		rows = allElements(rows, args, i)
		slices.SortFunc(rows[first:], func(a, b int32) int {
			if order := compare(elements, int(a), int(b)); order != 0 {
				return order
			}
			return int(a - b)
		})
		return rows
	}
	return &function.Scalar{Result: array, Strict: true, NewKernel: pickMany(stateless(pick))}
}

var sortArrayBy = &function.Function{
	Name: "sort_array_by", Class: function.GenericUDF + "GenericUDFSortArrayByField",
	Usage: "sort_array_by(array, field, ...[, 'ASC' | 'DESC'])",
	Doc:   "Sorts an array of structs by the named fields, which are constants.",
	Examples: []function.Example{{
		SQL: "sort_array_by(array(struct(1, 'a'), struct(2, 'b')), 'col2', 'DESC').col1", Want: "[2,1]",
	}},
	Scalar: onArray(2, function.Unlimited, bindSortBy),
}

func bindSortBy(call function.Call, array *types.Type) (*function.Scalar, error) {
	record := array.Children[0]
	if record.Kind != types.KindStruct {
		return nil, call.TypeError(0, "an array of structs")
	}
	var fields []int
	direction := 1
	for i := 1; i < len(call.Args); i++ {
		name, ok := call.Args[i].Text()
		switch last := i > 1 && i == len(call.Args)-1; {
		case !ok:
			return nil, call.TypeError(i, "a constant string")
		case last && strings.EqualFold(name, "asc"):
		case last && strings.EqualFold(name, "desc"):
			direction = -1
		case fieldNumber(record, name) < 0:
			return nil, sqlerr.InvalidArgument.New("'%s': there is no field %s in %s", call.Name, name, record)
		default:
			fields = append(fields, fieldNumber(record, name))
		}
	}
	return sorting(array, func(records *vector.Vector, a, b int) int {
		if records.IsNull(a) || records.IsNull(b) {
			return direction * vector.Compare(records, a, records, b)
		}
		for _, field := range fields {
			if order := vector.Compare(records.Children[field], a, records.Children[field], b); order != 0 {
				return direction * order
			}
		}
		return 0
	}), nil
}
