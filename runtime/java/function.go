package java

import (
	"strings"

	"hs2d/data/sqlerr"
	"hs2d/data/types"
	"hs2d/data/vector"
	"hs2d/function"
)

// class is a user's class, among some jars.
type class struct {
	lease *Lease
	name  string
	jars  string // separated by line feeds
}

// Function returns the function that a class implements. It works until the lease ends.
func (l *Lease) Function(name, className string, jars []string) (*function.Function, error) {
	k := class{lease: l, name: className, jars: strings.Join(jars, "\n")}
	f := &function.Function{Name: name, Class: className}
	err := k.begin(opDescribe, className).ask(func(in *input) {
		switch in.text() {
		case "scalar":
			f.Scalar = k.bindScalar
		case "table":
			f.Table = k.bindTable
		default:
			f.Aggregate = k.bindAggregate
		}
		f.Doc, f.Details = in.text(), in.text()
	})
	if err != nil {
		return nil, err
	}
	return f, nil
}

func (k class) begin(op byte, name string) *caller {
	c := &caller{lease: k.lease, name: name}
	c.begin(op)
	c.text(k.jars)
	c.text(k.name)
	return c
}

// binding is a class with the types and constants of a call, which the JVM knows by id.
type binding struct {
	lease    *Lease
	name     string
	id       int
	volatile bool
	result   *types.Type // of a table function, a struct
	partial  *types.Type // of an aggregate
}

func (k class) bind(call function.Call) (*binding, error) {
	b := &binding{lease: k.lease, name: call.Name, id: int(k.lease.ids.Add(1))}
	c := k.begin(opBind, call.Name)
	c.number(b.id)
	c.number(len(call.Args))
	for _, arg := range call.Args {
		c.text(arg.Type.String())
		if c.flag(arg.Constant != nil); arg.Constant != nil {
			c.value(arg.Constant, 0)
		}
	}
	var result, partial string
	err := c.ask(func(in *input) { b.volatile, result, partial = in.flag(), in.text(), in.text() })
	if err != nil {
		return nil, err
	}
	if b.result, err = types.Parse(result); err == nil {
		b.partial, err = types.Parse(partial)
	}
	if err != nil {
		return nil, sqlerr.InvalidArgument.New("'%s': the type that it returns is not supported: %w", call.Name, err)
	}
	return b, nil
}

// instance is an object of the class, for one goroutine. The JVM makes it at its first call.
type instance struct {
	caller
	binding, id int
}

func (b *binding) newInstance() *instance {
	return &instance{caller: caller{lease: b.lease, name: b.name}, binding: b.id, id: int(b.lease.ids.Add(1))}
}

func (in *instance) begin(op byte) {
	in.caller.begin(op)
	in.number(in.binding)
	in.number(in.id)
}

func (k class) bindScalar(call function.Call) (*function.Scalar, error) {
	b, err := k.bind(call)
	if err != nil {
		return nil, err
	}
	return &function.Scalar{Result: b.result, Volatile: b.volatile, NewKernel: func() function.Kernel {
		udf := b.newInstance()
		return func(args []*vector.Vector, out *vector.Vector) error {
			udf.begin(opEvaluate)
			udf.number(out.Len)
			udf.columns(args...)
			return udf.ask(func(in *input) { in.column(out) })
		}
	}}, nil
}

func (k class) bindTable(call function.Call) (*function.Table, error) {
	b, err := k.bind(call)
	if err != nil {
		return nil, err
	}
	table := &function.Table{Columns: b.result.Children, Closes: true}
	for _, name := range b.result.Names {
		table.Names = append(table.Names, strings.ToLower(name))
	}
	table.NewGenerator = func() function.Generator {
		udtf := b.newInstance()
		return func(args []*vector.Vector, rows int, out []*vector.Vector, sources []int32) ([]int32, error) {
			if rows == 0 {
				udtf.begin(opClose)
			} else {
				udtf.begin(opGenerate)
				udtf.number(rows)
				udtf.columns(args...)
			}
			err := udtf.ask(func(in *input) {
				for len(in.rest) > 0 && in.err == nil {
					sources = append(sources, int32(in.below(max(rows, 1))))
					for _, column := range out {
						in.value(column, column.Grow(1))
					}
				}
			})
			return sources, err
		}
	}
	return table, nil
}
