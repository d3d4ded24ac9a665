package show

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"hs2d/compiler/ast"
	"hs2d/compiler/clause"
	"hs2d/conf"
	"hs2d/data/sqlerr"
	"hs2d/function"
	"hs2d/function/builtin"
	"hs2d/plan"
)

func describeDatabase(ctx context.Context, env *plan.Env, s *ast.DescribeDatabase) (plan.Statement, error) {
	d, err := clause.Database(ctx, env, s.Name.Name)
	if err != nil {
		return nil, err
	}
	r := newReport("db_name", "comment", "location", "owner_name", "owner_type", "parameters")
	r.add(d.Name, d.Comment, d.Location, d.Owner, d.OwnerType, either(s.Extended && len(d.Properties) > 0, javaMap(d.Properties), ""))
	return r.Show, nil
}

func describeSetting(s *ast.ShowConf) (plan.Statement, error) {
	setting := conf.Lookup(s.Key)
	if setting == nil {
		return nil, sqlerr.Execution.New("invalid configuration name %s", s.Key)
	}
	r := newReport("default", "type", "desc")
	r.add(setting.Default, strings.ToUpper(setting.Type), setting.Help)
	return r.Show, nil
}

func describeFunction(ctx context.Context, env *plan.Env, s *ast.DescribeFunction) (plan.Statement, error) {
	if macro := env.Macros[s.Name]; macro != nil {
		return lines("tab_name", []string{fmt.Sprintf("%s(%s) - A temporary macro for %s", s.Name, strings.Join(macro.Parameters, ", "), macro.Body)}), nil
	}
	f, kind, err := findFunction(ctx, env, s.Name)
	if err != nil || f == nil {
		return lines("tab_name", []string{fmt.Sprintf("Function '%s' does not exist.", s.Name)}), err
	}
	usage := f.Usage
	if arguments, ok := strings.CutPrefix(usage, f.Name+"("); ok {
		usage = s.Name + "(" + arguments
	}
	rows := []string{usage + " - " + f.Doc}
	if s.Extended {
		rows = append(append(rows, functionDetails(f, s.Name)...), "Function type:"+kind)
	}
	return lines("tab_name", strings.Split(strings.Join(rows, "\n"), "\n")), nil
}

// findFunction returns what a name stands for and how it came to, or nil.
func findFunction(ctx context.Context, env *plan.Env, name string) (f *function.Function, kind string, err error) {
	if class, ok := env.Functions[name]; ok {
		return builtin.ByClass(class), "TEMPORARY", nil
	}
	if f := builtin.Lookup(name); f != nil {
		return f, "BUILTIN", nil
	}
	database, name, qualified := strings.Cut(name, ".")
	if !qualified {
		database, name = "", database
	}
	permanent, err := env.Catalog.Function(ctx, cmp.Or(database, env.Database), name)
	if err != nil || permanent == nil {
		return nil, "", err
	}
	return builtin.ByClass(permanent.Class), "PERSISTENT", nil
}

func functionDetails(f *function.Function, name string) []string {
	var rows, synonyms []string
	for _, synonym := range append([]string{f.Name}, f.Aliases...) {
		if synonym != name {
			synonyms = append(synonyms, synonym)
		}
	}
	if synonyms != nil {
		rows = append(rows, "Synonyms: "+strings.Join(synonyms, ", "))
	}
	if len(f.Examples) > 0 {
		rows = append(rows, "Example:")
	}
	for _, example := range f.Examples {
		rows = append(rows, "  > SELECT "+example.SQL+";", "  "+strings.ReplaceAll(example.Want, "\n", "\n  "))
	}
	if f.Class != "" {
		rows = append(rows, "Function class:"+f.Class)
	}
	return rows
}
