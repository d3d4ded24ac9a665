package function

import (
	"fmt"
	"strings"

	"hs2d/data/sqlerr"
	"hs2d/data/types"
)

// Unlimited is the greatest arity of a function that takes any number of arguments.
const Unlimited = -1

// Arity checks that the call has from least to most arguments (error 10015).
func (c Call) Arity(least, most int) error {
	n := len(c.Args)
	if n >= least && (most == Unlimited || n <= most) {
		return nil
	}
	wanted := fmt.Sprintf("%d to %d arguments", least, most)
	switch {
	case most == Unlimited:
		wanted = "at least " + countArguments(least)
	case least == most:
		wanted = countArguments(least)
	}
	return sqlerr.InvalidArgumentLength.New("'%s': it takes %s, not %d", c.Name, wanted, n)
}

func countArguments(n int) string {
	if n == 1 {
		return "1 argument"
	}
	return fmt.Sprintf("%d arguments", n)
}

// TypeError says that argument i, counted from 0, is not what is wanted, such as
// "an array" (error 10016).
func (c Call) TypeError(i int, wanted string) error {
	return sqlerr.InvalidArgumentType.New("'%s': argument %d must be %s, not %s", c.Name, i+1, wanted, c.Args[i].Type)
}

// NoMatch says that the function has no form for the call's types (error 10014).
func (c Call) NoMatch() error {
	return sqlerr.InvalidArgument.New("'%s': it does not take (%s)", c.Name, typeList(c.Types()))
}

func typeList(list []*types.Type) string {
	names := make([]string, len(list))
	for i, t := range list {
		names[i] = t.String()
	}
	return strings.Join(names, ", ")
}

// Primitives checks that no argument is of a complex type (error 10016).
func (c Call) Primitives() error {
	for i, arg := range c.Args {
		if arg.Type.IsComplex() {
			return c.TypeError(i, "of a primitive type")
		}
	}
	return nil
}

// Types returns the types of the arguments, in a slice of the caller's own.
func (c Call) Types() []*types.Type {
	list := make([]*types.Type, len(c.Args))
	for i, arg := range c.Args {
		list[i] = arg.Type
	}
	return list
}

// Int returns the argument's value if it is a constant integer that is not NULL.
func (a Arg) Int() (int64, bool) {
	if a.Constant == nil || !a.Type.IsInteger() || a.Constant.IsNull(0) {
		return 0, false
	}
	return a.Constant.Ints[0], true
}

// Text returns the argument's value if it is constant text that is not NULL.
func (a Arg) Text() (string, bool) {
	if a.Constant == nil || !a.Type.IsText() || a.Constant.IsNull(0) {
		return "", false
	}
	return string(a.Constant.BytesAt(0)), true
}
