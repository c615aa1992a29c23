package source

import "bytes"

// Splice puts text in place of some bytes of a file.
type Splice struct {
	File       string
	Start, End int
	Text       string
}

// Spliced is a file's content after its splices, which must be in order.
func Spliced(data []byte, splices []Splice) []byte {
	var edited bytes.Buffer
	edited.Grow(len(data))
	done := 0
	for _, splice := range splices {
		edited.Write(data[done:splice.Start])
		edited.WriteString(splice.Text)
		done = splice.End
	}
	edited.Write(data[done:])
	return edited.Bytes()
}

// CountChangedLines is how many lines a diff of some splices takes out and puts in. They must be in file and byte order.
func CountChangedLines(splices []Splice, read func(file string) []byte) int {
	count := 0
	for len(splices) > 0 {
		file := splices[0].File
		data := read(file)
		start := bytes.LastIndexByte(data[:splices[0].Start], '\n') + 1
		end := start
		var near []Splice
		for ; len(splices) > 0 && (near == nil || splices[0].File == file && splices[0].Start <= end); splices = splices[1:] {
			splice := splices[0]
			rest, _, _ := bytes.Cut(data[splice.End:], []byte("\n"))
			end = min(splice.End+len(rest)+1, len(data))
			near = append(near, Splice{Start: splice.Start - start, End: splice.End - start, Text: splice.Text})
		}
		before := data[start:end]
		for _, changed := range ChangedLines(before, Spliced(before, near)) {
			count += len(Lines(before[changed.Start:changed.End])) + len(Lines([]byte(changed.Text)))
		}
	}
	return count
}
