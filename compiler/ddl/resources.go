package ddl

import (
	"strings"

	"hs2d/compiler/ast"
	"hs2d/data/catalog"
	"hs2d/data/types"
	"hs2d/plan"
)

func resources(env *plan.Env, s *ast.Resources) (plan.Statement, error) {
	kind := strings.ToUpper(s.Kind)
	switch s.Verb {
	case "list":
		report := plan.Report{Columns: []catalog.Column{{Name: "resource", Type: types.String}}}
		return &plan.ListResources{Report: report, Kind: kind, Paths: s.Paths}, nil
	case "delete":
		return &plan.DeleteResources{Kind: kind, Paths: s.Paths}, nil
	}
	add := &plan.AddResources{}
	for _, path := range s.Paths {
		add.Resources = append(add.Resources, catalog.Resource{Kind: kind, URI: path})
	}
	return add, env.Code.CheckAdding()
}
