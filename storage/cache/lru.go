package cache

import "container/list"

// lru is a map that knows its total weight, and which entry was used longest ago.
type lru[K comparable, V any] struct {
	entries map[K]*list.Element
	recency list.List // of *entry, the most recent first
	weight  int64
}

type entry[K comparable, V any] struct {
	key    K
	value  V
	weight int64
}

func (l *lru[K, V]) get(key K) (value V, ok bool) {
	element, ok := l.entries[key]
	if !ok {
		return value, false
	}
	l.recency.MoveToFront(element)
	return element.Value.(*entry[K, V]).value, true
}

func (l *lru[K, V]) put(key K, value V, weight int64) {
	if l.entries == nil {
		l.entries = map[K]*list.Element{}
	}
	if element, ok := l.entries[key]; ok {
		l.remove(element)
	}
	l.entries[key] = l.recency.PushFront(&entry[K, V]{key, value, weight})
	l.weight += weight
}

func (l *lru[K, V]) oldest() (value V, ok bool) {
	if element := l.recency.Back(); element != nil {
		return element.Value.(*entry[K, V]).value, true
	}
	return value, false
}

func (l *lru[K, V]) shrink(weight int64) {
	for l.weight > max(weight, 0) {
		l.remove(l.recency.Back())
	}
}

func (l *lru[K, V]) remove(element *list.Element) {
	removed := l.recency.Remove(element).(*entry[K, V])
	delete(l.entries, removed.key)
	l.weight -= removed.weight
}
