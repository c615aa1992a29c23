package expr

import (
	"slices"
	"sync"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
)

// Documents remembers what texts decode to, since many roots and every trial fix decode the same data files. The zero
// value is ready, and it is safe for concurrent use.
type Documents struct {
	mutex   sync.Mutex
	decoded map[document]func() (cty.Value, error)
}

type document struct{ decoder, text string }

var decoders = []string{"jsondecode", "yamldecode", "csvdecode"}

// call calls a pure function, and a decoder only once for each text. The nil Documents remembers nothing.
func (d *Documents) call(name string, fn function.Function, args []cty.Value) (cty.Value, error) {
	if d == nil || !slices.Contains(decoders, name) || len(args) != 1 || args[0].IsNull() {
		return fn.Call(args)
	}
	return d.decoding(document{name, args[0].AsString()}, func() (cty.Value, error) { return fn.Call(args) })()
}

func (d *Documents) decoding(key document, decode func() (cty.Value, error)) func() (cty.Value, error) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	if d.decoded == nil {
		d.decoded = map[document]func() (cty.Value, error){}
	}
	if d.decoded[key] == nil {
		d.decoded[key] = sync.OnceValues(decode)
	}
	return d.decoded[key]
}
