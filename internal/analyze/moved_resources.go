package analyze

import (
	"bytes"
	"crypto/sha256"
	"maps"
	"slices"

	"github.com/tagtrace/tagtrace/internal/analyze/change"
	"github.com/tagtrace/tagtrace/internal/analyze/convention"
	"github.com/tagtrace/tagtrace/internal/analyze/flow"
	"github.com/tagtrace/tagtrace/internal/analyze/lint"
	"github.com/tagtrace/tagtrace/internal/analyze/model"
	"github.com/tagtrace/tagtrace/internal/analyze/target"
)

// departure is a resource that a change takes out of its root, by a removed block or by moving its file. It holds no
// model.Value, so that all targets can share it.
type departure struct {
	address, environment string
	names, fixed         map[string]string
	// isRemoved is set when a removed block names it. Otherwise movedTo is where its file went.
	isRemoved bool
	movedTo   string
	// faults have no root or address.
	faults []lint.ID
}

// departureKey finds the departures of a type that have an address, or a name, or with neither all of them.
type departureKey struct{ resourceType, address, argument, name string }

type departures map[departureKey][]*departure

// findDepartures reads only the roots with a changed file that has moved or may hold a removed block.
func (c *checker) findDepartures(head target.Readers) departures {
	b, found := c.baseline, departures{}
	movedTo := b.movedFiles()
	files := slices.Collect(maps.Keys(movedTo))
	var removing []string
	for _, file := range b.head.Read(slices.DeleteFunc(slices.Clone(b.Paths), func(file string) bool { return !isOwned(file) })) {
		if bytes.Contains(file.Data, []byte("removed")) {
			removing = append(removing, file.Path)
		}
	}
	if len(files)+len(removing) == 0 {
		return nil
	}
	movedRoots := slices.Collect(maps.Values(b.movedFrom))
	for tool, base := range b.readers() {
		for _, dir := range distinct(slices.Concat(base.Affected(files), head[tool].Affected(removing))) {
			if !base.Has(dir) || slices.Contains(movedRoots, dir) {
				continue
			}
			for _, on := range b.readers().Environments(target.RootID{Tool: tool, Dir: dir}) {
				before, wasReadable := base.Read(on.Target)
				after, isReadable := &model.Deployment{}, true
				if head[tool].Has(dir) {
					after, isReadable = head[tool].Read(on.Target)
				}
				if wasReadable && isReadable {
					found.add(before, after, movedTo, c.datedFaults(flow.Trace(before)))
				}
			}
		}
	}
	return found
}

// movedFiles gives the new name of each file that Git takes as renamed, or whose very content went elsewhere.
func (b *baseline) movedFiles() map[string]string {
	movedTo := map[string]string{}
	for now, was := range b.Renamed {
		if isOwned(was) {
			movedTo[was] = now
		}
	}
	var left, arrived []string
	for _, file := range b.Paths {
		switch {
		case !isOwned(file) || movedTo[file] != "" || b.Renamed[file] != "":
		case !hasFile(b.head, file):
			left = append(left, file)
		case !hasFile(b.base, file):
			arrived = append(arrived, file)
		}
	}
	if len(left) == 0 {
		return movedTo
	}
	byContent := map[[sha256.Size]byte][]string{}
	for _, file := range b.head.Read(arrived) {
		sum := sha256.Sum256(file.Data)
		byContent[sum] = append(byContent[sum], file.Path)
	}
	for _, file := range b.base.Read(left) {
		if sum := sha256.Sum256(file.Data); len(byContent[sum]) > 0 {
			movedTo[file.Path], byContent[sum] = byContent[sum][0], byContent[sum][1:]
		}
	}
	return movedTo
}

func (d departures) add(before, after *model.Deployment, movedTo map[string]string, faults []lint.Fault) {
	stays, byAddress := map[string]bool{}, map[string]*departure{}
	moves := change.NewMoves(before, after)
	for _, resource := range after.Resources {
		for _, address := range moves.PreviousAddresses(resource.Address) {
			stays[address] = true
		}
	}
	for _, resource := range before.Resources {
		left := &departure{address: resource.Address, environment: before.Environment, movedTo: movedTo[declaringFile(resource)]}
		left.isRemoved = slices.ContainsFunc(after.Removed, func(from string) bool {
			_, covers := model.Move{From: from}.Apply(model.BlockAddress(resource.Address))
			return covers
		})
		if stays[resource.Address] || !left.isRemoved && left.movedTo == "" {
			continue
		}
		left.names, left.fixed = valuesOf(resource, convention.NamingArguments), valuesOf(resource, convention.FixedArguments)
		byAddress[resource.Address] = left
		for _, key := range keysOf(resource, left.names) {
			d[key] = append(d[key], left)
		}
	}
	for _, fault := range faults {
		if left := byAddress[fault.Address]; left != nil {
			left.faults = append(left.faults, unplaced(fault))
		}
	}
}

// keysOf lists the ways to recognize a resource, surest first.
func keysOf(resource *model.Resource, names map[string]string) []departureKey {
	keys := []departureKey{{resourceType: resource.Type, address: resource.Address}}
	for _, argument := range slices.Sorted(maps.Keys(names)) {
		keys = append(keys, departureKey{resourceType: resource.Type, argument: argument, name: names[argument]})
	}
	return append(keys, departureKey{resourceType: resource.Type})
}

// valuesOf has those of some arguments that are known.
func valuesOf(resource *model.Resource, arguments []string) map[string]string {
	values := map[string]string{}
	for _, argument := range arguments {
		if value := resource.Args.Field(argument); value.IsScalar() {
			values[argument] = value.Text
		}
	}
	return values
}

// declaringFile holds a resource's block, or the outermost call that makes it.
func declaringFile(resource *model.Resource) string {
	file := resource.Header.File
	for call := resource.Call; call != nil; call = call.Parent {
		file = call.Header.File
	}
	return file
}

func unplaced(fault lint.Fault) lint.ID {
	id := fault.DatedID()
	id.Root, id.Address = "", ""
	return id
}

// markArrived notes as existing the faults that a resource had in the root that it comes from.
func (c *checker) markArrived(result *summary, on target.ID, head *model.Deployment, bases []*change.Base) {
	arrivals := slices.DeleteFunc(slices.Clone(head.Resources), func(resource *model.Resource) bool {
		return slices.ContainsFunc(bases, func(base *change.Base) bool { return len(base.PreviousAddresses(resource.Address)) > 0 })
	})
	if len(arrivals) == 0 {
		return
	}
	origins := c.departures().originsOf(arrivals, head, func() presence { return c.presenceIn(on.RootID()) })
	for _, fault := range result.faults {
		if origin := origins[fault.Address]; origin != nil && slices.Contains(origin.faults, unplaced(fault)) {
			result.existing[fault.ID] = true
		}
	}
}

// originsOf pairs new resources with departures, one to one, by their addresses in head. Where neither an address nor a name
// tells, each must be the only one of its type, and their fixed arguments must agree.
func (d departures) originsOf(arrivals []*model.Resource, head *model.Deployment, root func() presence) map[string]*departure {
	if len(d) == 0 {
		return nil
	}
	imported, importsOfType := map[string]bool{}, map[string]int{}
	for _, address := range head.Imports {
		imported[address] = true
	}
	for _, resource := range arrivals {
		if imported[model.BlockAddress(resource.Address)] {
			importsOfType[resource.Type]++
		}
	}
	origins, taken := map[string]*departure{}, map[*departure]bool{}
	for _, resource := range arrivals {
		names, isImported := valuesOf(resource, convention.NamingArguments), imported[model.BlockAddress(resource.Address)]
		isOther := func(left *departure) bool {
			cameWithFile := left.movedTo == declaringFile(resource) && left.address == resource.Address
			return taken[left] || !cameWithFile && (!left.isRemoved || !isImported) || disagree(left.names, names)
		}
		for _, key := range keysOf(resource, names) {
			byTypeAlone := key == departureKey{resourceType: resource.Type}
			if key.address == "" && !isImported || byTypeAlone && importsOfType[resource.Type] > 1 {
				break
			}
			fitting := slices.DeleteFunc(slices.Clone(d[key]), isOther)
			if len(fitting) == 0 || slices.ContainsFunc(fitting, func(left *departure) bool { return left.address != fitting[0].address }) {
				continue
			}
			origin := originIn(head.Environment, fitting, func() []instance { return root()[resource.Address] })
			if origin == nil || byTypeAlone && disagree(origin.fixed, valuesOf(resource, convention.FixedArguments)) {
				break
			}
			origins[resource.Address], taken[origin] = origin, true
			break
		}
	}
	return origins
}

// disagree reports whether an argument that both have differs.
func disagree(before, after map[string]string) bool {
	for argument, is := range after {
		if was, known := before[argument]; known && was != is {
			return true
		}
	}
	return false
}
