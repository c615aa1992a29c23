package github

import "testing"

func TestCacheDropsTheLeastRecentlyUsedToStayInSize(t *testing.T) {
	cache := newCache(2*(100+cacheEntryBytes), func(data []byte) int { return len(data) })
	cache.add(objectKey{1, 1, "a"}, make([]byte, 100))
	cache.add(objectKey{1, 1, "b"}, make([]byte, 100))
	cache.get(objectKey{1, 1, "a"})
	cache.add(objectKey{1, 1, "c"}, make([]byte, 100))
	for id, want := range map[string]bool{"a": true, "b": false, "c": true} {
		if _, kept := cache.get(objectKey{1, 1, id}); kept != want {
			t.Errorf("%s kept = %v", id, kept)
		}
	}
}

func TestBlobIDIsGits(t *testing.T) {
	// From: echo hello | git hash-object --stdin
	if got := blobID([]byte("hello\n")); got != "ce013625030ba8dba906f756967f9e9ca394464a" {
		t.Errorf("blobID = %s", got)
	}
}
