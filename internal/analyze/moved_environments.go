package analyze

import (
	"slices"
	"sync"

	"github.com/tagtrace/tagtrace/internal/analyze/convention"
	"github.com/tagtrace/tagtrace/internal/analyze/target"
)

// instance is a resource of the head in one environment.
type instance struct {
	environment string
	names       map[string]string
}

// presence lists a root's instances by address.
type presence map[string][]instance

// presences reads a root once, when it is first asked about. The result is safe for concurrent use.
func presences(head target.Readers) func(target.RootID) presence {
	var mutex sync.Mutex
	known := map[target.RootID]presence{}
	return func(root target.RootID) presence {
		mutex.Lock()
		defer mutex.Unlock()
		if known[root] == nil {
			known[root] = presenceOf(head, root)
		}
		return known[root]
	}
}

func presenceOf(head target.Readers, root target.RootID) presence {
	found := presence{}
	for _, on := range head.Environments(root) {
		deployment, _ := head[on.Tool].Read(on.Target)
		for _, resource := range deployment.Resources {
			found[resource.Address] = append(found[resource.Address], instance{deployment.Environment, valuesOf(resource, convention.NamingArguments)})
		}
	}
	return found
}

// originIn picks what a resource was in an environment: the departure from the one of that name, or else one that no environment
// takes by its name. If those are too few to go around, some instances are new, and nothing tells which.
func originIn(environment string, fitting []*departure, instances func() []instance) *departure {
	from := func(name string) int {
		return slices.IndexFunc(fitting, func(left *departure) bool { return left.environment == name })
	}
	if i := from(environment); i >= 0 {
		return fitting[i]
	}
	spare := slices.DeleteFunc(slices.Clone(fitting), func(left *departure) bool {
		return slices.ContainsFunc(instances(), func(now instance) bool { return now.environment == left.environment })
	})
	unpaired := slices.DeleteFunc(slices.Clone(instances()), func(now instance) bool {
		return from(now.environment) >= 0 || !slices.ContainsFunc(spare, func(left *departure) bool { return !disagree(left.names, now.names) })
	})
	if len(spare) == 0 || len(unpaired) > len(spare) {
		return nil
	}
	return spare[max(0, slices.IndexFunc(unpaired, func(now instance) bool { return now.environment == environment }))]
}
