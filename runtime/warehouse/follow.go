package warehouse

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"sync"
	"syscall"

	"hs2d/data/catalog"
	"hs2d/metastore"
	"hs2d/storage/format"
	"hs2d/storage/fs"
)

const (
	// trailReads bounds the chase of a file that keeps moving.
	trailReads = 8
	maxPlaces  = 1 << 16
)

// trail is where commits since the snapshot have moved things.
type trail struct {
	sync.Mutex
	targets map[string][]string // by source
}

// Open opens the very file that was listed, wherever commits have moved it since.
func (s *Snapshot) Open(ctx context.Context, file catalog.File) (format.Input, error) {
	if r, err := openSame(ctx, s.session.FS(), file.URI, file); r != nil || err != nil {
		return r, err
	}
	s.trail.Lock()
	defer s.trail.Unlock()
	for attempt := range trailReads {
		if attempt > 0 {
			if err := s.readTrail(ctx); err != nil {
				return nil, err
			}
		}
		for _, place := range s.trail.places(file.URI) {
			if r, err := openSame(ctx, s.session.w.files, place, file); r != nil || err != nil {
				return r, err
			}
		}
	}
	return nil, fmt.Errorf("%s was changed or removed by another program while the statement ran", file.URI)
}

// openSame returns nil if uri is not the wanted file. A file that has only grown
// still counts, and is read up to its listed size.
func openSame(ctx context.Context, fsys fs.FileSystem, uri string, wanted catalog.File) (fs.Reader, error) {
	r, err := fsys.Open(ctx, uri)
	if errors.Is(err, os.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	if found := r.File(); unchanged(found, wanted) || fs.SameFile(found, wanted) && found.Size > wanted.Size {
		return r, nil
	}
	return nil, r.Close()
}

func unchanged(a, b catalog.File) bool {
	return fs.SameFile(a, b) && a.Size == b.Size && a.ModTime == b.ModTime
}

func (s *Snapshot) readTrail(ctx context.Context) error {
	moves, err := read(ctx, s.view, false, func(tx *metastore.Tx) ([]metastore.Move, error) {
		return tx.MovesSince(s.began.Add(-clockSkew))
	})
	s.trail.targets = map[string][]string{}
	for _, move := range moves {
		if followed(move) {
			s.trail.targets[move.Source] = append(s.trail.targets[move.Source], move.Target)
		}
	}
	return err
}

// places returns where a file may have gone, alone or with a folder, nearest first.
func (t *trail) places(uri string) []string {
	places, seen := []string{uri}, map[string]bool{uri: true}
	for i := 0; i < len(places) && len(places) < maxPlaces; i++ {
		for source := places[i]; source != fs.Parent(source); source = fs.Parent(source) {
			for _, target := range t.targets[source] {
				if place := target + strings.TrimPrefix(places[i], source); !seen[place] && fs.CheckName(place) == nil {
					places, seen[place] = append(places, place), true
				}
			}
		}
	}
	return places[1:]
}
