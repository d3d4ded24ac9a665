package ddl

import (
	"context"
	"errors"

	"hs2d/compiler/ast"
	"hs2d/compiler/clause"
	"hs2d/compiler/infoschema"
	"hs2d/data/catalog"
	"hs2d/data/sqlerr"
	"hs2d/plan"
)

var errInformationSchema = sqlerr.Semantic.New("The database %s is built in, and can only be read", infoschema.Name)

func checkName(kind, name string) error {
	if !catalog.IsName(name) {
		return sqlerr.Execution.New("[%s]: is not a valid %s name; use up to 128 ASCII letters, digits and underscores", name, kind)
	}
	return nil
}

func properties(list []ast.Property) map[string]string {
	set := map[string]string{}
	clause.SetProperties(set, list)
	return set
}

func createDatabase(env *plan.Env, s *ast.CreateDatabase) (plan.Statement, error) {
	if s.Name.Name == infoschema.Name {
		return nil, errInformationSchema
	}
	database := &catalog.Database{
		Name: s.Name.Name, Comment: s.Comment, Location: s.Location,
		Owner: env.User, OwnerType: "USER", Properties: properties(s.Properties),
	}
	return &plan.CreateDatabase{Database: database, IfNotExists: s.IfNotExists}, checkName("database", database.Name)
}

func alterDatabase(ctx context.Context, env *plan.Env, s *ast.AlterDatabase) (plan.Statement, error) {
	changes := catalog.Database{Name: s.Name.Name, Location: s.Location, Properties: properties(s.Properties)}
	if s.Owner != nil {
		changes.Owner, changes.OwnerType = s.Owner.Name, s.Owner.Kind
	}
	_, err := clause.Database(ctx, env, changes.Name)
	return &plan.AlterDatabase{Changes: changes}, err
}

func dropDatabase(ctx context.Context, env *plan.Env, s *ast.DropDatabase) (plan.Statement, error) {
	_, err := clause.Database(ctx, env, s.Name.Name)
	switch {
	case s.IfExists && errors.Is(err, sqlerr.DatabaseNotFound):
		return &plan.Nothing{}, nil
	case s.Name.Name == "default":
		return nil, sqlerr.Execution.New("Can not drop default database")
	}
	return &plan.DropDatabase{Name: s.Name.Name, Cascade: s.Cascade}, err
}
