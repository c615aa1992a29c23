package review

import (
	"maps"
	"math/big"
	"slices"

	"github.com/tagtrace/tagtrace/internal/analyze/model"
)

// inCountedRoots is for faults in more roots than the headline counted. It keeps those of the roots without which the
// headline's numbers cannot be made up.
func (u unrecorded) inCountedRoots(faults []model.RecordedFault) []model.RecordedFault {
	sizes, seen := map[string]int{}, map[[2]string]bool{}
	for _, fault := range faults {
		if resource := [2]string{fault.Root, fault.Resource}; !seen[resource] {
			seen[resource] = true
			sizes[fault.Root]++
		}
	}
	if u.resources == 0 || len(sizes) <= u.roots {
		return faults
	}
	all, isNeeded := slices.Sorted(maps.Values(sizes)), map[int]bool{}
	if !addUpTo(all, u.roots, u.resources) {
		return nil
	}
	for i, size := range all {
		if i == 0 || all[i-1] != size {
			isNeeded[size] = !addUpTo(slices.Concat(all[:i], all[i+1:]), u.roots, u.resources)
		}
	}
	return slices.DeleteFunc(faults, func(fault model.RecordedFault) bool { return !isNeeded[sizes[fault.Root]] })
}

// addUpTo reports whether some count of the sizes make a total.
func addUpTo(sizes []int, count, total int) bool {
	// Each has a bit set for every sum that so many sizes make.
	sums := make([]big.Int, count+1)
	sums[0].SetInt64(1)
	var shifted big.Int
	for _, size := range sizes {
		for n := count; n > 0; n-- {
			sums[n].Or(&sums[n], shifted.Lsh(&sums[n-1], uint(size)))
		}
	}
	return sums[count].Bit(total) == 1
}
