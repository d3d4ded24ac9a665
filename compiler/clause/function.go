package clause

import (
	"hs2d/data/catalog"
	"hs2d/function"
	"hs2d/function/builtin"
	"hs2d/plan"
)

// TemporaryFunction returns what the class of a temporary function stands for.
func TemporaryFunction(env *plan.Env, class string) (*function.Function, error) {
	return functionOf(env, class, class, nil)
}

// PermanentFunction returns what a function of the catalog stands for.
func PermanentFunction(env *plan.Env, f *catalog.Function) (*function.Function, error) {
	return functionOf(env, f.Database+"."+f.Name, f.Class, f.Resources)
}

// functionOf needs no Java for the classes of Hive's built-in functions.
func functionOf(env *plan.Env, name, class string, resources []catalog.Resource) (*function.Function, error) {
	if f := builtin.ByClass(class); f != nil {
		return f, nil
	}
	return env.Code.Function(name, class, resources)
}
