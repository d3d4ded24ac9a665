package table

import (
	"slices"

	"hs2d/data/sqlerr"
	"hs2d/data/types"
	"hs2d/data/vector"
	"hs2d/function"
)

var explode = &function.Function{
	Name: "explode", Class: function.GenericUDF + "GenericUDTFExplode",
	Usage:    "explode(array | map)",
	Doc:      "Gives a row for each element of an array, or for each key and value of a map.",
	Examples: []function.Example{{SQL: "explode(array('a', 'b'))", Want: "a\nb"}, {SQL: "explode(map('k', 1))", Want: "k\t1"}},
	Table:    func(call function.Call) (*function.Table, error) { return exploding(call, "col", takeMembers) },
}

var posExplode = &function.Function{
	Name: "posexplode", Class: function.GenericUDF + "GenericUDTFPosExplode",
	Usage:    "posexplode(array | map)",
	Doc:      "Is explode with a first column of positions, counted from 0.",
	Examples: []function.Example{{SQL: "posexplode(array('a', 'b'))", Want: "0\ta\n1\tb"}},
	Table: func(call function.Call) (*function.Table, error) {
		table, err := exploding(call, "val", takeNumberedMembers)
		if err != nil {
			return nil, err
		}
		table.Names, table.Columns = slices.Insert(table.Names, 0, "pos"), slices.Insert(table.Columns, 0, types.Int)
		return table, nil
	},
}

var inline = &function.Function{
	Name: "inline", Class: function.GenericUDF + "GenericUDTFInline",
	Usage:    "inline(array)",
	Doc:      "Gives a row for each struct of an array, with a column for each field.",
	Examples: []function.Example{{SQL: "inline(array(struct(1, 'a'), struct(2, 'b')))", Want: "1\ta\n2\tb"}},
	Table: func(call function.Call) (*function.Table, error) {
		if len(call.Args) != 1 || call.Args[0].Type.Kind != types.KindArray || call.Args[0].Type.Children[0].Kind != types.KindStruct {
			return nil, sqlerr.Semantic.New("%s takes one array of structs", call.Name)
		}
		record := call.Args[0].Type.Children[0]
		return &function.Table{Names: record.Names, Columns: record.Children, NewGenerator: unnesting(call.Name, takeFields)}, nil
	},
}

func exploding(call function.Call, elementName string, take taker) (*function.Table, error) {
	if len(call.Args) != 1 || call.Args[0].Type.Layout() != types.Lists {
		return nil, sqlerr.Semantic.New("%s takes one array or map", call.Name)
	}
	t, names := call.Args[0].Type, []string{elementName}
	if t.Kind == types.KindMap {
		names = []string{"key", "value"}
	}
	return &function.Table{Names: names, Columns: slices.Clone(t.Children), NewGenerator: unnesting(call.Name, take)}, nil
}

// taker fills out from the given rows of the lists' children, which belong to the lists in sources.
type taker func(lists *vector.Vector, members, sources []int32, out []*vector.Vector)

func unnesting(name string, take taker) func() function.Generator {
	return func() function.Generator {
		var members []int32
		return func(args []*vector.Vector, rows int, out []*vector.Vector, sources []int32) ([]int32, error) {
			lists, total := args[0], 0
			for i, span := range lists.Spans[:rows] {
				if !lists.IsNull(i) {
					total += int(span.Len)
				}
			}
			if err := function.CheckRows(name, total); err != nil {
				return nil, err
			}
			members, sources = vector.Sized(members, total), slices.Grow(sources, total)[:len(sources)+total]
			added, k := sources[len(sources)-total:], 0
			for i, span := range lists.Spans[:rows] {
				if lists.IsNull(i) {
					continue
				}
				for member := span.Start; member < span.End(); member++ {
					members[k], added[k] = int32(member), int32(i)
					k++
				}
			}
			take(lists, members, added, out)
			return sources, nil
		}
	}
}

func takeMembers(lists *vector.Vector, members, _ []int32, out []*vector.Vector) {
	for c, column := range out {
		column.Gather(lists.Children[c], members)
	}
}

func takeNumberedMembers(lists *vector.Vector, members, sources []int32, out []*vector.Vector) {
	out[0].Reset(len(members))
	for k, member := range members {
		out[0].Ints[k] = int64(member) - int64(lists.Spans[sources[k]].Start)
	}
	takeMembers(lists, members, sources, out[1:])
}

func takeFields(lists *vector.Vector, members, _ []int32, out []*vector.Vector) {
	records := lists.Children[0]
	for k, member := range members {
		if records.IsNull(int(member)) {
			members[k] = -1
		}
	}
	for c, column := range out {
		column.GatherOrNull(records.Children[c], members)
	}
}
