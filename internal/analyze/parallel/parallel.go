// Package parallel spreads work over the cores, with a result that does not depend on how it was spread.
package parallel

import (
	"runtime"

	"golang.org/x/sync/errgroup"
)

// Map gives the result of work for each item, in the items' order.
func Map[In, Out any](items []In, work func(In) Out) []Out {
	if len(items) == 1 {
		return []Out{work(items[0])}
	}
	results := make([]Out, len(items))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, item := range items {
		group.Go(func() error {
			results[i] = work(item)
			return nil
		})
	}
	_ = group.Wait()
	return results
}
