package model

import (
	"errors"
	"fmt"
	"strings"
)

// MaxFaults is how many faults are gathered before reading stops.
const MaxFaults = 20

// Fault is a place in a file that breaks a rule.
type Fault struct {
	File     string
	Line     int64 // from 1; 0 if it concerns the whole file
	Case     int64 // from 1 within the file; 0 if it concerns no one case
	Found    string
	Expected string
}

func (f *Fault) Error() string {
	place := f.File
	if f.Line > 0 {
		place += fmt.Sprintf(":%d", f.Line)
	}
	if f.Case > 0 {
		place += fmt.Sprintf(": case %d", f.Case)
	}
	return fmt.Sprintf("%s: found %s, expected %s", place, f.Found, f.Expected)
}

// FaultList is several faults, one a line.
type FaultList struct {
	Faults []*Fault
	More   bool // reading stopped at MaxFaults
}

// Add notes a fault and reports whether there is room for another.
func (l *FaultList) Add(f *Fault) bool {
	if len(l.Faults) == MaxFaults {
		l.More = true
		return false
	}
	l.Faults = append(l.Faults, f)
	return true
}

// Err is the list as an error, or nil if it is empty.
func (l *FaultList) Err() error {
	if len(l.Faults) == 0 {
		return nil
	}
	return l
}

func (l *FaultList) Error() string {
	lines := make([]string, 0, len(l.Faults)+1)
	for _, f := range l.Faults {
		lines = append(lines, f.Error())
	}
	if l.More {
		lines = append(lines, fmt.Sprintf("stopped after %d faults; there are more", MaxFaults))
	}
	return strings.Join(lines, "\n")
}

type inputError struct{ error }

func (e inputError) Unwrap() error { return e.error }

// Inputf is fmt.Errorf for a user's mistake that has no line to point at.
func Inputf(format string, args ...any) error { return inputError{fmt.Errorf(format, args...)} }

// IsInput reports whether err is, or wraps, a user's mistake.
func IsInput(err error) bool {
	var (
		one   *Fault
		list  *FaultList
		plain inputError
	)
	return errors.As(err, &one) || errors.As(err, &list) || errors.As(err, &plain)
}
