package authorize

import (
	"context"
	"errors"
	"os"
	"slices"
	"strings"

	"hs2d/conf"
	"hs2d/data/catalog"
	"hs2d/data/sqlerr"
	"hs2d/plan"
	"hs2d/storage/fs"
)

// standing is what the catalog and the settings make of a path, for one user.
type standing uint8

const (
	unclaimed standing = iota
	own
	// foreign paths are in another's table, or hold another's table or database.
	foreign
)

func (p *Policy) realPath(uri string) string { return p.env.Access.Catalog.FS().Real(uri) }

// checkPath checks a path that a statement reads or writes, with all that is under it.
func (p *Policy) checkPath(ctx context.Context, path string, local bool) error {
	uri, err := p.env.Access.Catalog.FS().Resolve(p.env.User, path, local)
	if err != nil {
		return sqlerr.Denied.New("'%s': %w", path, err)
	}
	return p.checkURI(ctx, uri)
}

func (p *Policy) checkURI(ctx context.Context, uri string) error {
	standing, err := p.standingOf(ctx, uri)
	if err != nil || standing == own {
		return err
	}
	return sqlerr.Denied.New("%s may not use %s. A path must be in the user's home folder, in a database or table that the user owns, "+
		"or in a folder of %s, and be clear of others' tables", catalog.User(p.env.User), uri, conf.RoleFolders.Name)
}

// checkPattern checks a path with wildcards: first where it looks, then what it finds.
func (p *Policy) checkPattern(ctx context.Context, path string, local bool) error {
	files := p.env.Access.Catalog.FS()
	pattern, err := files.Resolve(p.env.User, path, local)
	if err != nil {
		return sqlerr.Denied.New("'%s': %w", path, err)
	}
	alternatives, err := fs.ExpandBraces(pattern)
	if err != nil {
		return err
	}
	for _, alternative := range alternatives {
		if err := p.checkURI(ctx, fs.Join(alternative)); err != nil {
			return err
		}
	}
	matches, err := fs.Glob(ctx, files, pattern)
	if err == nil && len(matches) == 1 && matches[0].Dir {
		var inside []fs.Entry
		inside, err = files.List(ctx, matches[0].URI)
		matches = append(matches, slices.DeleteFunc(inside, func(e fs.Entry) bool { return !e.Link })...)
	}
	if err != nil {
		return sqlerr.Semantic.New("Invalid path '%s': %w", path, err)
	}
	for _, match := range matches {
		if err := p.checkURI(ctx, match.URI); err != nil {
			return err
		}
	}
	return nil
}

// checkNewFolder checks the folder that a new table or database gets unasked. A table
// that was renamed or dropped may have left its files there.
func (p *Policy) checkNewFolder(ctx context.Context, uri string) error {
	standing, err := p.standingOf(ctx, uri)
	if err != nil || standing == own {
		return err
	}
	if standing == unclaimed {
		entries, err := p.env.Access.Catalog.FS().List(ctx, uri)
		if len(entries) == 0 && (err == nil || errors.Is(err, os.ErrNotExist)) {
			return nil
		}
	}
	return sqlerr.Denied.New("%s may not take the folder %s, which has files already or belongs to another table", catalog.User(p.env.User), uri)
}

// checkLinks refuses a file that a link leads to from a table's folder into another
// owner's table or database. Only the server writes in the
// warehouse, and it makes no links.
func (p *Policy) checkLinks(ctx context.Context, table *catalog.Table, listed plan.PartitionFiles) error {
	location := listed.Partition.Storage.Location
	if fs.Within(location, p.env.Access.Catalog.WarehouseFolder()) {
		return nil
	}
	folder := p.realPath(location)
	for _, file := range listed.Files {
		target := p.realPath(file.URI)
		if fs.Within(target, folder) {
			continue
		}
		if err := p.findPlaces(ctx); err != nil {
			return err
		}
		var innermost catalog.Place
		for _, place := range p.places {
			if fs.Within(target, place.Location) && len(place.Location) > len(innermost.Location) {
				innermost = place
			}
		}
		if innermost.Location != "" && innermost.Owner != catalog.User(table.Owner) {
			return sqlerr.Denied.New("%s is a link to files that the owner of %s does not own", file.URI, table.QualifiedName())
		}
	}
	return nil
}

func (p *Policy) standingOf(ctx context.Context, uri string) (standing, error) {
	if err := p.findPlaces(ctx); err != nil {
		return foreign, err
	}
	uri = p.realPath(uri)
	var inOwnTable, inOwnDatabase bool
	var database string // the innermost one that holds the path
	for _, place := range p.places {
		// All users own the default database, so that they can make tables there.
		owned := p.self.owns(place.Owner) && (place.Owner.Kind != catalog.RoleKind || !strings.EqualFold(place.Owner.Name, catalog.PublicRole))
		inside, around := fs.Within(uri, place.Location), fs.Within(place.Location, uri)
		switch {
		case !owned && (around || inside && place.OfTable):
			return foreign, nil
		case inside && place.OfTable:
			inOwnTable = true
		case inside && (len(place.Location) > len(database) || place.Location == database && !owned):
			database, inOwnDatabase = place.Location, owned
		}
	}
	switch {
	case strings.Contains(uri, "/"+fs.OwnPrefix): // the trash
		return foreign, nil
	case inOwnTable, inOwnDatabase, database == "" && slices.ContainsFunc(p.folders(), func(folder string) bool { return fs.Within(uri, folder) }):
		return own, nil
	}
	return unclaimed, nil
}

func (p *Policy) findPlaces(ctx context.Context) error {
	if p.places != nil {
		return nil
	}
	places, err := p.env.Access.Catalog.Places(ctx)
	if err != nil {
		return err
	}
	places = append(places, catalog.Place{Location: p.env.Access.Catalog.WarehouseFolder()}) // as a database that nobody owns
	for i := range places {
		places[i].Location = p.realPath(places[i].Location)
	}
	p.places = places
	return nil
}

// folders returns the user's home and the folders of the current roles, by their real paths.
func (p *Policy) folders() (folders []string) {
	add := func(path string) {
		if uri, err := p.env.Access.Catalog.FS().Resolve(p.env.User, path, false); err == nil {
			folders = append(folders, p.realPath(uri))
		}
	}
	if user := p.env.User; strings.Trim(user, ".") != "" && !strings.ContainsAny(user, `/\*?[{`) {
		add(".")
	}
	for entry := range strings.SplitSeq(conf.RoleFolders.Get(p.env.Settings), ";") {
		folder, roles, _ := strings.Cut(entry, "=")
		if slices.ContainsFunc(conf.SplitList(roles), func(role string) bool { return p.self.owns(catalog.Role(role)) }) {
			add(strings.TrimSpace(folder))
		}
	}
	return folders
}
