// Package cli carries out the commands of bot, once their flags are parsed.
package cli

import (
	"fmt"
	"io"

	"github.com/tagtrace/tagtrace/internal/render/terminal"
)

// Status is the process's exit status.
type Status int

// The exit statuses.
const (
	// Clean means that nothing worse than a notice was found.
	Clean Status = iota
	// Faults means that a warning or an error was found.
	Faults
	// CouldNotRun means that the result, if there is one, proves nothing.
	CouldNotRun
)

// Console is where a command prints: results to Out, and everything else to Err.
type Console struct{ Out, Err io.Writer }

// Fail says why a command could not run.
func (c Console) Fail(err error) Status {
	if several, ok := err.(interface{ Unwrap() []error }); ok {
		for _, one := range several.Unwrap() {
			c.Fail(one)
		}
	} else {
		c.tell("%v", err)
	}
	return CouldNotRun
}

// tell prints a line that is not part of the result.
func (c Console) tell(format string, args ...any) {
	fmt.Fprintln(c.Err, "bot:", terminal.Inert(fmt.Sprintf(format, args...)))
}
