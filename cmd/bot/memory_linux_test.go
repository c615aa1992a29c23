package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"
)

var highWaterMark = regexp.MustCompile(`VmHWM:\s+(\d+) kB`)

func peakOf(pid string) (peak int) {
	status, _ := os.ReadFile("/proc/" + pid + "/status")
	if match := highWaterMark.FindSubmatch(status); match != nil {
		peak, _ = strconv.Atoi(string(match[1]))
	}
	return peak << 10
}

// watchMemory follows the peak resident memory of a process and of its children. Report fails the benchmark if the
// two peaks together reach the target.
func watchMemory(b *testing.B, process *os.Process, target int) (report func()) {
	var parent, child int
	stop, pid := make(chan struct{}), strconv.Itoa(process.Pid)
	go func() {
		for ticks := time.Tick(10 * time.Millisecond); ; {
			select {
			case stop <- struct{}{}:
				return
			case <-ticks:
			}
			parent = max(parent, peakOf(pid))
			lists, _ := filepath.Glob("/proc/" + pid + "/task/*/children")
			for _, list := range lists {
				children, _ := os.ReadFile(list)
				for id := range strings.FieldsSeq(string(children)) {
					child = max(child, peakOf(id))
				}
			}
		}
	}()
	return func() {
		<-stop
		b.ReportMetric(float64(parent>>20), "parent-MiB")
		b.ReportMetric(float64(child>>20), "child-MiB")
		if child == 0 || parent+child >= target {
			b.Errorf("the parent took %d MiB and the child %d MiB", parent>>20, child>>20)
		}
	}
}
