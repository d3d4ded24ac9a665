package warehouse

import (
	"context"

	"hs2d/storage/fs"
)

// ReadFile implements plan.Catalog.
func (s *Snapshot) ReadFile(ctx context.Context, path string, limit int64) ([]byte, error) {
	uri, err := s.session.Resolve(path, false)
	if err != nil {
		return nil, err
	}
	return fs.ReadFile(ctx, s.session.FS(), uri, limit)
}
