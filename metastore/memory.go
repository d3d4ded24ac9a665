package metastore

import (
	"strconv"
	"sync"
)

// maxRemembered bounds the objects that a store remembers.
const maxRemembered = 100000

// memory holds what was read from an embedded metastore in its current generation,
// which every writing transaction of any process advances. A database server has no
// such counter that Hive would advance too, so nothing is remembered of one.
type memory struct {
	sync.Mutex
	generation int64
	answers    map[string]any
	objects    int
}

func (tx *Tx) readGeneration() int64 { return first(tx.ints("PRAGMA user_version")) }

func (tx *Tx) advanceGeneration() {
	tx.exec("PRAGMA user_version = " + strconv.Itoa(int(int32(tx.readGeneration()+1))))
}

// remembered returns what load gives, or gave for the same key in this generation.
// The value is shared, and must not be changed.
func remembered[T any](tx *Tx, key string, load func() (value T, objects int)) T {
	if !tx.readOnly || !tx.store.singleWriter {
		value, _ := load()
		return value
	}
	if tx.generation == nil {
		tx.generation = new(tx.readGeneration())
	}
	m, generation := &tx.store.memory, *tx.generation
	m.Lock()
	value, ok := m.answers[key].(T)
	ok = ok && m.generation == generation
	m.Unlock()
	if ok && tx.err == nil {
		return value
	}
	value, objects := load()
	if tx.err != nil {
		return value
	}
	m.Lock()
	defer m.Unlock()
	if m.answers == nil || m.generation != generation || m.objects > maxRemembered {
		m.generation, m.answers, m.objects = generation, map[string]any{}, 0
	}
	m.answers[key], m.objects = value, m.objects+objects+1
	return value
}
