package wpdb

import (
	"context"
	"time"

	"github.com/maypok86/otter/v2"
)

// Freshness is the longest that an answer is cached.
const Freshness = time.Second

const loadTimeout = 10 * time.Second

// Recent caches answers for Freshness. Callers who ask at the same moment share one load.
type Recent[K comparable, V any] struct {
	cache *otter.Cache[K, V]
	load  otter.LoaderFunc[K, V]
}

// NewRecent returns a cache of at most size answers.
func NewRecent[K comparable, V any](size int, load func(context.Context, K) (V, error)) *Recent[K, V] {
	return &Recent[K, V]{
		cache: otter.Must(&otter.Options[K, V]{MaximumSize: size, ExpiryCalculator: otter.ExpiryWriting[K, V](Freshness)}),
		load: func(ctx context.Context, key K) (V, error) {
			// Others wait for this load, so it must outlive the caller who happened to start it.
			ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), loadTimeout)
			defer cancel()
			return load(ctx, key)
		},
	}
}

// Get returns the answer for key. Callers share it and must not change it.
func (r *Recent[K, V]) Get(ctx context.Context, key K) (V, error) {
	return r.cache.Get(ctx, key, r.load)
}

// Forget drops the answer for key, so that this instance sees its own change at once.
func (r *Recent[K, V]) Forget(key K) { r.cache.Invalidate(key) }
