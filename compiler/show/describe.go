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
	rows := []string{summary(f, s.Name)}
	if s.Extended {
		rows = append(append(rows, functionDetails(f, s.Name)...), "Function type:"+kind)
	}
	return lines("tab_name", strings.Split(strings.Join(rows, "\n"), "\n")), nil
}

// summary is the first line of a function's help. A class of a user's has no usage, and
// writes _FUNC_ for its name.
func summary(f *function.Function, name string) string {
	switch arguments, named := strings.CutPrefix(f.Usage, f.Name+"("); {
	case named:
		return name + "(" + arguments + " - " + f.Doc
	case f.Usage != "":
		return f.Usage + " - " + f.Doc
	case f.Doc == "":
		return fmt.Sprintf("There is no documentation for function '%s'", name)
	}
	return strings.ReplaceAll(f.Doc, "_FUNC_", name)
}

// findFunction returns what a name stands for and how it came to, or nil.
func findFunction(ctx context.Context, env *plan.Env, name string) (f *function.Function, kind string, err error) {
	if class, ok := env.Functions[name]; ok {
		f, err = clause.TemporaryFunction(env, class)
		return f, "TEMPORARY", err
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
	f, err = clause.PermanentFunction(env, permanent)
	return f, "PERSISTENT", err
}

func functionDetails(f *function.Function, name string) []string {
	var rows, synonyms []string
	for _, synonym := range append([]string{f.Name}, f.Aliases...) {
		if synonym != name && f.Usage != "" {
			synonyms = append(synonyms, synonym)
		}
	}
	if synonyms != nil {
		rows = append(rows, "Synonyms: "+strings.Join(synonyms, ", "))
	}
	if f.Details != "" {
		rows = append(rows, strings.ReplaceAll(f.Details, "_FUNC_", name))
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
