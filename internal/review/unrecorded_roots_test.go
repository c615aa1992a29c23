package review

import (
	"math/bits"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestAddUpToAgreesWithTryingEveryChoice(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		sizes := make([]int, random.IntN(10))
		for i := range sizes {
			sizes[i] = 1 + random.IntN(4)
		}
		slices.Sort(sizes)
		made := map[[2]int]bool{}
		for choice := range uint(1) << len(sizes) {
			total := 0
			for i, size := range sizes {
				total += size * int(choice>>i&1)
			}
			made[[2]int{bits.OnesCount(choice), total}] = true
		}
		for count := range len(sizes) + 2 {
			for total := range 40 {
				if got := addUpTo(sizes, count, total); got != made[[2]int{count, total}] {
					t.Fatalf("%d of %v make %d: got %v", count, sizes, total, got)
				}
			}
		}
	}
}

func BenchmarkAddUpTo(b *testing.B) {
	sizes := make([]int, 2000)
	for i := range sizes {
		sizes[i] = 1 + i/200
	}
	for b.Loop() {
		addUpTo(sizes, 1900, 10_450)
	}
}
