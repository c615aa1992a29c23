package cli

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
)

type tooLargeError struct{ limit int64 }

func (e tooLargeError) Error() string { return fmt.Sprintf("is over the limit of %d MiB", e.limit>>20) }

func readAtMost(file *os.File, limit int64) ([]byte, error) {
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	if info.Size() > limit {
		return nil, tooLargeError{limit}
	}
	if info.Mode().IsRegular() {
		data := make([]byte, info.Size())
		_, err := io.ReadFull(file, data)
		return data, err
	}
	data, err := io.ReadAll(io.LimitReader(file, limit+1))
	if int64(len(data)) > limit {
		return nil, tooLargeError{limit}
	}
	return data, err
}

func fileError(name string, err error) error { return fmt.Errorf("%s %s", name, problemOf(err)) }

// problemOf words an error to read on from a file's name.
func problemOf(err error) string {
	if tooLarge, ok := errors.AsType[tooLargeError](err); ok {
		return tooLarge.Error()
	}
	if errors.Is(err, fs.ErrNotExist) {
		return "does not exist"
	}
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		err = failed.Err
	}
	return "cannot be read: " + err.Error()
}
