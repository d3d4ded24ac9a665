package usercode

import (
	"context"
	"os"
	"slices"

	"hs2d/conf"
	"hs2d/data/catalog"
	"hs2d/data/sqlerr"
	"hs2d/function"
	"hs2d/runtime/java"
	"hs2d/runtime/script"
)

// Statement is one statement's use of its session's code. It implements plan.UserCode.
type Statement struct {
	ctx      context.Context
	session  *Session
	settings *conf.Settings
	added    []*resource // the session's, when the statement began

	jvm       *java.Lease // nil until a class is needed
	functions map[string]*function.Function
}

// Begin starts a statement, whose children end with ctx. The caller must End it.
func (s *Session) Begin(ctx context.Context, settings *conf.Settings) *Statement {
	return &Statement{ctx: ctx, session: s, settings: settings, added: s.resources()}
}

// End gives back the statement's JVM.
func (s *Statement) End() {
	if s.jvm != nil {
		s.jvm.Release()
	}
}

func (s *Statement) checkAllowed() error {
	if s.session.host.config.Allowed {
		return nil
	}
	return sqlerr.Execution.New("This server runs no jars or scripts, since they would have all the rights of its own user. " +
		"Start it with --allow-user-code to let it")
}

// CheckAdding implements plan.UserCode.
func (s *Statement) CheckAdding() error {
	if err := s.checkAllowed(); err != nil {
		return err
	}
	return s.session.mayAdd(s.ctx)
}

// Add gives the session all of the resources or none. One that it has already is read again.
func (s *Statement) Add(resources []catalog.Resource) error {
	fetched, err := s.fetch(resources)
	for _, r := range fetched {
		s.session.replace(func(old *resource) bool { return old.kind == r.kind && old.uri == r.uri && old.name == r.name }, r)
	}
	return err
}

// Delete drops the session's resources of a kind that have one of the paths, or all if there are none.
func (s *Statement) Delete(kind string, paths []string) { s.session.replace(s.matcher(kind, paths)) }

// List returns the paths of the resources that Delete would drop.
func (s *Statement) List(kind string, paths []string) (listed []string) {
	match := s.matcher(kind, paths)
	for _, r := range s.added {
		if match(r) {
			listed = append(listed, r.written)
		}
	}
	return listed
}

func (s *Statement) matcher(kind string, paths []string) func(*resource) bool {
	return func(r *resource) bool {
		return r.kind == kind && (paths == nil || slices.ContainsFunc(paths, func(path string) bool {
			uri, _, err := s.session.locate(path)
			return err == nil && uri == r.uri
		}))
	}
}

func (s *Statement) fetch(resources []catalog.Resource) (fetched []*resource, err error) {
	for _, wanted := range resources {
		r, err := s.session.fetch(s.ctx, wanted)
		if err != nil {
			return nil, sqlerr.Execution.New("%w", err)
		}
		fetched = append(fetched, r)
	}
	return fetched, nil
}

// Scripts returns what the statement's scripts run with.
func (s *Statement) Scripts() script.Host {
	return script.Host{Settings: s.settings, NewFolder: func() (string, error) {
		dir, err := s.session.newFolder()
		if err != nil {
			return "", err
		}
		return dir, link(dir, s.added)
	}}
}

// Function implements plan.UserCode. It is called while the statement is compiled.
func (s *Statement) Function(name, class string, resources []catalog.Resource) (*function.Function, error) {
	if f := s.functions[name]; f != nil {
		return f, nil
	}
	if err := s.checkAllowed(); err != nil {
		return nil, err
	}
	own, err := s.fetch(resources)
	if err == nil && s.jvm == nil {
		err = s.leaseJVM()
	}
	if err == nil {
		err = link(s.jvm.Dir(), own)
	}
	if err != nil {
		return nil, err
	}
	var jars []string
	for _, r := range slices.Concat(own, s.added) {
		if r.kind == jar {
			jars = append(jars, r.local)
		}
	}
	f, err := s.jvm.Function(name, class, jars)
	s.functions[name] = f
	return f, err
}

func (s *Statement) leaseJVM() error {
	home, err := s.session.home()
	if err != nil {
		return err
	}
	if s.jvm, err = s.session.host.jvms.Lease(s.ctx, home, conf.TimeZone.Get(s.settings)); err != nil {
		return err
	}
	s.functions = map[string]*function.Function{}
	if err := unlink(s.jvm.Dir()); err != nil {
		return err
	}
	return link(s.jvm.Dir(), s.added)
}

// link puts resources in a working folder. Of two with one name, the later stays.
func link(dir string, resources []*resource) error {
	for _, r := range resources {
		path := dir + "/" + r.name
		if err := os.RemoveAll(path); err != nil {
			return err
		}
		if err := os.Symlink(r.local, path); err != nil {
			return err
		}
	}
	return nil
}

// unlink takes an earlier statement's resources out of a working folder.
func unlink(dir string) error {
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		if err == nil && entry.Type() == os.ModeSymlink {
			err = os.Remove(dir + "/" + entry.Name())
		}
	}
	return err
}
