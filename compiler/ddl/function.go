package ddl

import (
	"cmp"
	"context"
	"strings"

	"hs2d/compiler/ast"
	"hs2d/compiler/binder"
	"hs2d/compiler/clause"
	"hs2d/data/catalog"
	"hs2d/data/sqlerr"
	"hs2d/function/builtin"
	"hs2d/plan"
)

func createFunction(ctx context.Context, env *plan.Env, s *ast.CreateFunction) (plan.Statement, error) {
	var resources []catalog.Resource
	for _, resource := range s.Resources {
		resources = append(resources, catalog.Resource{Kind: strings.ToUpper(resource.Kind), URI: resource.URI})
	}
	if s.Temporary {
		if s.Name.Database != "" {
			return nil, sqlerr.Semantic.At(s.Name.Pos(), "Temporary function cannot be created with a qualified name.")
		}
		if builtin.ByClass(s.Class) != nil {
			resources = nil // it needs none
		}
		return &plan.SetTemporaryFunction{Name: s.Name.Name, Class: s.Class, Resources: resources}, checkClass(env, s.Class, resources)
	}
	database, err := clause.Database(ctx, env, s.Name.Database)
	if err != nil {
		return nil, err
	}
	if err := checkName("function", s.Name.Name); err != nil {
		return nil, err
	}
	function := &catalog.Function{Database: database.Name, Name: s.Name.Name, Class: s.Class, Owner: env.User, Resources: resources}
	return &plan.CreateFunction{Function: function}, checkClass(env, s.Class, resources)
}

// checkClass makes sure that a class exists, is a function, and is the session's to add.
func checkClass(env *plan.Env, class string, resources []catalog.Resource) error {
	if builtin.ByClass(class) != nil {
		return nil
	}
	if err := env.Code.CheckAdding(); err != nil {
		return err
	}
	_, err := env.Code.Function(class, class, resources)
	return err
}

func dropFunction(ctx context.Context, env *plan.Env, s *ast.DropFunction) (plan.Statement, error) {
	name := s.Name
	if s.Temporary {
		if _, ok := env.Functions[name.String()]; ok {
			return &plan.SetTemporaryFunction{Name: name.Name}, nil
		}
	} else {
		function, err := env.Catalog.Function(ctx, cmp.Or(name.Database, env.Database), name.Name)
		if err != nil {
			return nil, err
		}
		if function != nil {
			return &plan.DropFunction{Database: function.Database, Name: function.Name}, nil
		}
	}
	if builtin.Lookup(name.String()) != nil && !s.IfExists {
		return nil, sqlerr.DropBuiltin.At(name.Pos(), "%s", name)
	}
	if !mayBeMissing(env, s.IfExists) {
		return nil, sqlerr.InvalidFunction.At(name.Pos(), "%s", name)
	}
	return &plan.Nothing{}, nil
}

func createMacro(ctx context.Context, env *plan.Env, s *ast.CreateMacro) (plan.Statement, error) {
	macro := &plan.Macro{Body: s.Body.Source()}
	parameters := columns(s.Parameters)
	for i, parameter := range parameters {
		if catalog.ColumnIndex(parameters, parameter.Name) != i {
			return nil, sqlerr.Semantic.At(s.Parameters[i].Pos(), "the parameter name %s is used more than once", parameter.Name)
		}
		macro.Parameters, macro.Types = append(macro.Parameters, parameter.Name), append(macro.Types, parameter.Type)
	}
	return &plan.SetMacro{Name: s.Name.Name, Macro: macro}, binder.CheckMacro(ctx, env, s.Name.Name, macro)
}

func dropMacro(env *plan.Env, s *ast.DropMacro) (plan.Statement, error) {
	if env.Macros[s.Name.Name] == nil && !mayBeMissing(env, s.IfExists) {
		return nil, sqlerr.InvalidFunction.At(s.Name.Pos(), "%s", s.Name.Name)
	}
	return &plan.SetMacro{Name: s.Name.Name}, nil
}
