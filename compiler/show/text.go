package show

import (
	"cmp"
	"strings"
)

func each[T any](items []T, spell func(T) string) []string {
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = spell(item)
	}
	return texts
}

func joinWith[T any](items []T, separator string, spell func(T) string) string {
	return strings.Join(each(items, spell), separator)
}

func either(condition bool, yes, no string) string {
	if condition {
		return yes
	}
	return no
}

// The next three print values as Java does.

func orNull(text string) string { return cmp.Or(text, "null") }

func javaList(items []string) string { return "[" + strings.Join(items, ", ") + "]" }

func javaMap(properties map[string]string) string {
	return "{" + joinWith(visibleKeys(properties), ", ", func(key string) string { return key + "=" + properties[key] }) + "}"
}
