// Package interp evaluates lowered Pulumi programs without running them. What it does not understand is unknown, and
// where it cannot decide a condition it takes both ways and keeps what they agree on.
//
// A branch that raises an error is left out. A loop over an unknown collection makes one resource that stands for all. A
// map that is passed to an outside package keeps its keys, loses its values, and may have gained more. Such a package may
// register a transform, so later resources' tags are unknown once it is called only for its effect or given Go's ctx.
//
// It differs from a real run in these ways:
//
//   - Code that Pulumi runs later, such as an apply callback or a generator, runs where it is written. What depends on that is unknown.
//   - A change does not show through a Python keys() view or a part of a Go slice.
//   - Python's metaclasses and __init_subclass__, are ignored.
package interp
