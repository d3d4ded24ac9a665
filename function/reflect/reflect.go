package reflect

import (
	"maps"
	"slices"
	"strings"

	"hs2d/data/sqlerr"
	"hs2d/data/types"
	"hs2d/data/value"
	"hs2d/data/vector"
	"hs2d/function"
)

const (
	reflectClass  = function.GenericUDF + "GenericUDFReflect"
	reflect2Class = reflectClass + "2"
)

// class holds the methods of a Java class. The kernel of one gives NULL where Java throws.
type class map[string]func(function.Call) (*function.Scalar, error)

// bind binds a method to the given arguments.
func (c class) bind(call function.Call, className, method string, args []function.Arg) (*function.Scalar, error) {
	bind := c[method]
	call.Name, call.Args = className+"."+method, args
	scalar, err := bind(call)
	if err == nil && scalar.Args == nil {
		scalar.Args = call.Types()
	}
	return scalar, err
}

// bindInJava leaves a call to Hive's own class, in a JVM.
func bindInJava(call function.Call, class string) (*function.Scalar, error) {
	f, err := call.Context.JavaClass(class)
	if err != nil {
		return nil, sqlerr.InvalidArgument.New("'%s': the method is not built in, so it needs a JVM. %v", call.Name, err)
	}
	return f.Scalar(call)
}

var reflect = &function.Function{
	Name: "reflect", Aliases: []string{"java_method"}, Class: reflectClass,
	Usage: "reflect(class, method, argument, ...)",
	Doc: "Returns, as text, what a Java method gives, or NULL if it throws. " +
		"It needs a JVM, except for the usual methods of " + strings.Join(slices.Sorted(maps.Keys(staticMethods)), ", ") + ".",
	Examples: []function.Example{{SQL: "reflect('java.net.URLDecoder', 'decode', 'a+b%21', 'UTF-8')", Want: "a b!"}},
	Scalar:   function.Counted(2, function.Unlimited, bindStatic),
}

func bindStatic(call function.Call) (*function.Scalar, error) {
	className, _ := call.Args[0].Text()
	methodName, _ := call.Args[1].Text()
	methods := staticMethods[className]
	if methods[methodName] == nil {
		return bindInJava(call, reflectClass)
	}
	method, err := methods.bind(call, className, methodName, call.Args[2:])
	if err != nil {
		return nil, err
	}
	scalar := *method
	scalar.Args, scalar.Result = append(function.Takes(types.String, types.String), method.Args...), types.String
	scalar.NewKernel = func() function.Kernel {
		kernel, results := method.NewKernel(), vector.New(method.Result, 0)
		return func(args []*vector.Vector, out *vector.Vector) error {
			results.Reset(out.Len)
			results.AddNulls(out.Nulls)
			if err := kernel(args[2:], results); err != nil {
				return err
			}
			out.AddNulls(results.Nulls)
			for i := range out.Len {
				out.SetAppended(i, value.Append(out.Bytes, results, i))
			}
			return nil
		}
	}
	return &scalar, nil
}

var reflect2 = &function.Function{
	Name: "reflect2", Class: reflect2Class,
	Usage: "reflect2(value, method, argument, ...)",
	Doc: "Returns what a method of the value's Java class gives, or NULL if it throws. The name is a constant. " +
		"The usual methods of strings, numbers and timestamps are built in, and others need a JVM.",
	Examples: []function.Example{{SQL: "reflect2('banana', 'lastIndexOf', 'n')", Want: "4"}},
	Scalar:   function.Counted(2, function.Unlimited, bindInstance),
}

func bindInstance(call function.Call) (*function.Scalar, error) {
	name, ok := call.Args[1].Text()
	if !ok {
		return nil, call.TypeError(1, "a constant string")
	}
	var methods class
	t := call.Args[0].Type
	switch {
	case t.IsText():
		methods = stringMethods
	case t.IsNumeric():
		methods = numberMethods
	case t.Kind == types.KindTimestamp:
		methods = timestampMethods
	}
	if methods[name] == nil {
		return bindInJava(call, reflect2Class)
	}
	method, err := methods.bind(call, t.Kind.String(), name, slices.Delete(slices.Clone(call.Args), 1, 2))
	if err != nil {
		return nil, err
	}
	scalar := *method
	scalar.Args = slices.Insert(slices.Clone(method.Args), 1, types.String)
	scalar.NewKernel = func() function.Kernel {
		kernel := method.NewKernel()
		var rest []*vector.Vector
		return func(args []*vector.Vector, out *vector.Vector) error {
			rest = append(append(rest[:0], args[0]), args[2:]...)
			return kernel(rest, out)
		}
	}
	return &scalar, nil
}

// form is an overload, with its result first as Java writes it.
func form(result *types.Type, kernel func() function.Kernel, args ...*types.Type) function.Overload {
	return function.Overload{Args: args, Result: result, Kernel: kernel}
}

// method binds a method that has one form.
func method(result *types.Type, kernel func() function.Kernel, args ...*types.Type) func(function.Call) (*function.Scalar, error) {
	return function.Overloads(form(result, kernel, args...))
}

// builtin binds a method as the function of a family that does the same.
func builtin(family []*function.Function, name string) func(function.Call) (*function.Scalar, error) {
	return family[slices.IndexFunc(family, func(f *function.Function) bool { return f.Name == name })].Scalar
}
