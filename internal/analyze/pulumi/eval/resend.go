package eval

import (
	"slices"

	"github.com/tagtrace/tagtrace/internal/analyze/model"
	"github.com/tagtrace/tagtrace/internal/analyze/pulumi/program"
)

// transformed is a node as it leaves the program's process: after its transformations, and before the engine's work.
type transformed struct {
	args                         model.Value
	role                         Role
	faults, skippedBy, replaceOn int
}

// Resend does the engine's part again, for a resource whose maps have changed or that a later hook reaches.
func (e *Run) Resend(registration *program.Registration, changes []program.Change, hook program.Hook) {
	n := e.addressed[registration]
	if n.Role == ExplicitProvider || n.Role == Unrelated && e.Record == nil {
		// The SDKs copy a provider's settings at once.
		return
	}
	for _, change := range changes {
		if n.sent.role != Custom && e.Record == nil {
			// A packaged component that runs in the program's process may have copied the map.
			change.To = model.Either(change.From, change.To)
		}
		n.sent.args, n.Written = changed(n.sent.args, change), changed(n.Written, change)
	}
	if hook != nil {
		n.stackHooks[program.Transform] = append(slices.Clip(n.stackHooks[program.Transform]), hook)
	}
	e.takeBack(n)
	e.runHooksOf(n, program.Transform)
	e.complete(n, registration)
}

// changed leaves alone a property that a hook has made something else of.
func changed(properties model.Value, change program.Change) model.Value {
	entries := properties.Entries()
	switch i := slices.IndexFunc(entries, func(entry model.Entry) bool { return entry.Key == change.Property }); {
	case i < 0 && change.From.Kind == model.Null:
		return with(properties, change.Property, change.To)
	case i < 0 || entries[i].Value != change.From && entries[i].Value.Kind == model.Unknown:
		return properties
	default:
		entries[i].Value = change.To
		return properties.Remade(entries, properties.Openness())
	}
}

// takeBack undoes the engine's part: transforms, children, and the faults found in those.
func (e *Run) takeBack(n *Node) {
	children := map[*model.Resource]bool{}
	if expansions[n.Token] != nil {
		e.Nodes = slices.DeleteFunc(e.Nodes, func(child *Node) bool {
			if child.Owner == n {
				children[child.Resource] = true
				delete(e.ByAddress, child.Address)
				delete(e.repeats, child.Address)
			}
			return child.Owner == n
		})
	}
	own := 0
	e.deployment.ReaderFaults = slices.DeleteFunc(e.deployment.ReaderFaults, func(fault model.ReaderFault) bool {
		if fault.Resource == n.Resource {
			own++
			return own > n.sent.faults
		}
		return children[fault.Resource]
	})
	n.Args, n.Role, n.firstFault, n.packaged = n.sent.args, n.sent.role, len(e.deployment.ReaderFaults), nil
	n.Resource.SkippedBy, n.ReplaceOn = n.Resource.SkippedBy[:n.sent.skippedBy], n.ReplaceOn[:n.sent.replaceOn]
}

// IsOvertaken reports whether an earlier run found that the program changes something before delayed code reads it.
func (e *Run) IsOvertaken(read program.DelayedRead) bool { return e.isLastRun || e.overtaken[read] }

// Overtake notes such a read, for which the program must be run again.
func (e *Run) Overtake(read program.DelayedRead) { e.overtaken[read] = true }
