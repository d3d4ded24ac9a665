package optimizer

// mapped returns what convert makes of each item.
func mapped[T, U any](items []T, convert func(T) U) []U {
	result := make([]U, len(items))
	for i, item := range items {
		result[i] = convert(item)
	}
	return result
}

// split divides items into those that match and the rest, keeping their order.
func split[T any](items []T, match func(T) bool) (matching, rest []T) {
	for _, item := range items {
		if match(item) {
			matching = append(matching, item)
		} else {
			rest = append(rest, item)
		}
	}
	return matching, rest
}

// kept returns the items that match.
func kept[T any](items []T, match func(T) bool) []T {
	var matching []T
	for _, item := range items {
		if match(item) {
			matching = append(matching, item)
		}
	}
	return matching
}

// every reports whether all items match.
func every[T any](items []T, match func(T) bool) bool {
	for _, item := range items {
		if !match(item) {
			return false
		}
	}
	return true
}

// picked returns the items at the given positions.
func picked[T any](items []T, positions []int) []T {
	return mapped(positions, func(i int) T { return items[i] })
}

// positionsOf returns the positions of the items that match.
func positionsOf[T any](items []T, match func(T) bool) []int {
	var positions []int
	for i, item := range items {
		if match(item) {
			positions = append(positions, i)
		}
	}
	return positions
}

// is reports whether a node or an expression has type T.
func is[T any](value any) bool {
	_, ok := value.(T)
	return ok
}
