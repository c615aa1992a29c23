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

// addUpTo reports whether some count of the sorted sizes make a total.
func addUpTo(sizes []int, count, total int) bool {
	if count > len(sizes) {
		return false
	}
	// To choose most of them is to choose the few that are left out.
	if 2*count > len(sizes) {
		count, total = len(sizes)-count, -total
		for _, size := range sizes {
			total += size
		}
	}
	if count == 0 {
		return total == 0
	}
	// Only what each has above the least tells one choice from another.
	least := sizes[0]
	if total -= count * least; total < 0 {
		return false
	}
	// Each has a bit set for every sum that so many sizes make.
	sums := make([]big.Int, count+1)
	sums[0].SetInt64(1)
	var shifted big.Int
	for len(sizes) > 0 && sizes[0]-least <= total {
		equal, _ := slices.BinarySearch(sizes, sizes[0]+1)
		// Batches of 1, 2, 4 and so on make up any number of equal sizes.
		for batch, left := 1, min(equal, count); left > 0; batch *= 2 {
			batch = min(batch, left)
			left -= batch
			for n := count; n >= batch; n-- {
				sums[n].Or(&sums[n], shifted.Lsh(&sums[n-batch], uint(batch*(sizes[0]-least))))
			}
		}
		sizes = sizes[equal:]
	}
	return sums[count].Bit(total) == 1
}
