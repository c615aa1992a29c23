// Package parallel spreads work over the cores, with a result that does not depend on how it was spread.
package parallel

import (
	"fmt"
	"runtime"
	"runtime/debug"

	"golang.org/x/sync/errgroup"
)

// Panic is what Map panics with when work did, so that its caller can recover.
type Panic struct {
	// Message can hold a value from the input, so only Stack is fit for a log.
	Message, Stack string
}

func (p Panic) Error() string { return p.Message + "\n" + p.Stack }

// Map gives the result of work for each item, in the items' order.
func Map[In, Out any](items []In, work func(In) Out) []Out {
	if len(items) == 1 {
		return []Out{work(items[0])}
	}
	results := make([]Out, len(items))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, item := range items {
		group.Go(func() (err error) {
			defer func() {
				if cause := recover(); cause != nil {
					err = Caught(cause)
				}
			}()
			results[i] = work(item)
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		panic(err)
	}
	return results
}

// Caught describes what recover gave. Call it in the deferred function, while the frames are still there.
func Caught(cause any) Panic {
	if passedOn, fromMap := cause.(Panic); fromMap {
		return passedOn
	}
	return Panic{Message: fmt.Sprint(cause), Stack: string(debug.Stack())}
}
