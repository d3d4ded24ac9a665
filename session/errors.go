package session

import (
	"errors"
	"fmt"

	"hs2d/data/sqlerr"
)

// Error is a failure as a client is told of it.
type Error struct {
	Message string
	Code    int
	State   string // the SQLSTATE, if there is one
	cause   error
}

func (e *Error) Error() string { return e.Message }
func (e *Error) Unwrap() error { return e.cause }

// Clients look for these words, for example to know that they must reconnect.
var (
	ErrUnknownSession   = &Error{Message: "Invalid SessionHandle: the session is closed or has expired"}
	ErrUnknownOperation = &Error{Message: "Invalid OperationHandle: the operation is closed or has expired"}
	ErrDraining         = &Error{Message: "The server is shutting down", State: "08S01"}
	ErrCanceled         = &Error{Message: "Query was cancelled", State: "01000"}
	ErrTimedOut         = &Error{Message: "Query timed out", State: "HYT00"}
)

// Describe returns what a client is to be told of any error.
func Describe(err error) *Error {
	if described, ok := errors.AsType[*Error](err); ok {
		return described
	}
	return &Error{Message: err.Error(), State: sqlerr.Execution.State, cause: err}
}

func kindOf(err error, otherwise *sqlerr.Kind) *sqlerr.Kind {
	if kind, ok := errors.AsType[*sqlerr.Kind](err); ok {
		return kind
	}
	return otherwise
}

func compileError(err error) *Error {
	kind := kindOf(err, sqlerr.Semantic)
	if kind.Exception == "" { // found early, but Hive and its clients know it as a failure at run time
		return runError(err)
	}
	return &Error{"Error while compiling statement: FAILED: " + err.Error(), kind.Code, kind.State, err}
}

func runError(err error) *Error {
	if described, ok := errors.AsType[*Error](err); ok {
		return described
	}
	kind, text := kindOf(err, sqlerr.Execution), err.Error()
	if kind.Exception == "" {
		text = fmt.Sprintf("Execution Error, return code %d. %s", kind.Code, text)
	}
	return &Error{"Error while processing statement: FAILED: " + text, kind.Code, kind.State, err}
}

// commandError is a failure of SET or RESET.
func commandError(err error) *Error {
	return &Error{"Error while processing statement: " + err.Error(), 1, "42000", err}
}
