package scan

import (
	"fmt"
	"maps"
	"slices"
	"sync"
	"sync/atomic"

	"hs2d/data/catalog"
)

// Report is what a scan has met.
type Report struct {
	// Rows counts the rows that were not skipped unread.
	Rows atomic.Int64

	mu        sync.Mutex
	malformed map[string]*malformed // by column
}

type malformed struct {
	count   int
	example string
}

func (r *Report) addMalformed(table *catalog.Table, column catalog.Column, file catalog.File, count int, example []byte) {
	r.mu.Lock()
	defer r.mu.Unlock()
	subject := fmt.Sprintf("%s.%s did not parse as %s", table.QualifiedName(), column.Name, column.Type)
	if r.malformed[subject] == nil {
		if r.malformed == nil {
			r.malformed = map[string]*malformed{}
		}
		r.malformed[subject] = &malformed{example: fmt.Sprintf("%.80q in %s", example, file.URI)}
	}
	r.malformed[subject].count += count
}

// Warnings returns a line for each column that had fields that did not parse.
func (r *Report) Warnings() []string {
	r.mu.Lock()
	defer r.mu.Unlock()
	var lines []string
	for _, subject := range slices.Sorted(maps.Keys(r.malformed)) {
		m := r.malformed[subject]
		lines = append(lines, fmt.Sprintf("%d field(s) of %s and were read as NULL, such as %s", m.count, subject, m.example))
	}
	return lines
}
