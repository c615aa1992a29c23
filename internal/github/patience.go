package github

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"sync"
	"time"
)

const (
	// One part in reserveParts of the quota is left for the token's other uses.
	reserveParts = 50
	maxPauses    = 5
)

// patientTransport sends a Bearer's requests one at a time, and waits out rate limits.
type patientTransport struct {
	token   string
	waiting func(until time.Time)
	next    transport

	mu     sync.Mutex
	resume time.Time
}

// RoundTrip implements http.RoundTripper. A request that met a limit had no effect, so any can be sent again.
func (t *patientTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	body, err := drain(request.Body)
	if err != nil {
		return nil, err
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	for pauses := 0; ; pauses++ {
		if err := t.pause(request.Context()); err != nil {
			return nil, err
		}
		sent := request.Clone(request.Context())
		sent.Header.Set("Authorization", "Bearer "+t.token)
		if len(body) > 0 {
			sent.Body = io.NopCloser(bytes.NewReader(body))
		}
		response, err := t.next.RoundTrip(sent)
		if err == nil {
			t.noteQuota(response.Header)
			return response, nil
		}
		var limited bool
		if t.resume, limited = LimitedUntil(err); !limited || pauses == maxPauses {
			return nil, err
		}
	}
}

func (t *patientTransport) pause(ctx context.Context) error {
	wait := time.Until(t.resume)
	if wait <= 0 {
		return nil
	}
	t.waiting(t.resume)
	select {
	case <-time.After(wait):
		return nil
	case <-ctx.Done():
		return fmt.Errorf("wait for the rate limit: %w", ctx.Err())
	}
}

func (t *patientTransport) noteQuota(header http.Header) {
	limit, limitErr := strconv.Atoi(header.Get("X-Ratelimit-Limit"))
	left, leftErr := strconv.Atoi(header.Get("X-Ratelimit-Remaining"))
	if errors.Join(limitErr, leftErr) != nil || left > limit/reserveParts {
		return
	}
	header.Set("X-Ratelimit-Remaining", "0")
	wait, _ := statedWait(header, time.Now())
	t.resume = time.Now().Add(boundedPause(wait))
	header.Del("X-Ratelimit-Reset") // Or go-github would refuse the next request itself.
}
