package write

import (
	"sync"

	"hs2d/data/sqlerr"
	"hs2d/data/vector"
	"hs2d/plan"
	"hs2d/runtime/exec"
)

// removals is the output whose rows name the files that a statement rewrites.
type removals struct {
	target *plan.Target
	job    *plan.Job

	mu   sync.Mutex
	uris map[string]bool
}

func newRemovals(target *plan.Target, job *plan.Job) *removals {
	return &removals{target: target, job: job, uris: map[string]bool{}}
}

func (r *removals) Part(int) (exec.PartWriter, error) { return r, nil }

func (r *removals) Write(rows *vector.Batch) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	uris := rows.Columns[0]
	for i := range rows.Len {
		if !uris.IsNull(i) && !r.uris[uris.StringAt(i)] {
			r.uris[string(uris.BytesAt(i))] = true
		}
	}
	return nil
}

func (r *removals) Close() error { return nil }

func (r *removals) finish() (folders []*folder, err error) {
	for _, scan := range scans(r.job, r.target) {
		for _, listed := range scan.Partitions {
			f := &folder{target: r.target}
			if len(r.target.Table.PartitionKeys) > 0 {
				f.existing, f.partition = listed.Partition, listed.Partition
			}
			for _, file := range listed.Files {
				if r.uris[file.URI] {
					f.replaces = append(f.replaces, file)
					delete(r.uris, file.URI)
				}
			}
			if len(f.replaces) > 0 {
				folders = append(folders, f)
			}
		}
	}
	if len(r.uris) > 0 {
		return nil, sqlerr.Internal.New("%d files to rewrite were not scanned", len(r.uris))
	}
	return folders, nil
}

func (r *removals) release() {}
