package statistics

import "sync"

// generationBytes is half of the memory that the cache may hold.
const generationBytes = 16 << 20

var recent cache

type cacheKey struct {
	files          string
	position       int
	name, dataType string
}

// cache keeps the columns that were used in this generation or the one before.
type cache struct {
	mu         sync.Mutex
	young, old map[cacheKey]*Column
	youngBytes int64
}

func (c *cache) get(key cacheKey) *Column {
	c.mu.Lock()
	defer c.mu.Unlock()
	column := c.young[key]
	if column == nil {
		if column = c.old[key]; column != nil {
			c.add(key, column)
		}
	}
	return column
}

func (c *cache) put(key cacheKey, column *Column) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.add(key, column)
}

func (c *cache) add(key cacheKey, column *Column) {
	const overhead = 512
	size := column.Sample.Size() + int64(2*len(column.Codes)+len(key.files)+overhead)
	if size > generationBytes {
		return
	}
	if c.young == nil || c.youngBytes+size > generationBytes {
		c.young, c.old, c.youngBytes = map[cacheKey]*Column{}, c.young, 0
	}
	c.young[key] = column
	c.youngBytes += size
}
