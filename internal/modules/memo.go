package modules

import "sync"

// memo does each piece of work once, and gives its outcome, even a failure, to all who ask.
type memo[Key comparable, Value any] struct {
	mu       sync.Mutex
	outcomes map[Key]func() (Value, error)
}

func (m *memo[Key, Value]) do(key Key, work func() (Value, error)) (Value, error) {
	m.mu.Lock()
	outcome, isKnown := m.outcomes[key]
	if !isKnown {
		if m.outcomes == nil {
			m.outcomes = map[Key]func() (Value, error){}
		}
		outcome = sync.OnceValues(work)
		m.outcomes[key] = outcome
	}
	m.mu.Unlock()
	return outcome()
}
