package batch

import (
	"context"
	"errors"
	"runtime"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var errOdd = errors.New("odd")

// gated doubles even numbers and refuses odd ones. Each flush shows its items, then waits to be released.
type gated struct {
	*Batcher[int, int]
	flushing chan []int
	release  chan struct{}
}

func newGated() gated {
	g := gated{flushing: make(chan []int, MaxWaiting), release: make(chan struct{})}
	g.Batcher = New("test", func(_ context.Context, items []int) ([]Result[int], error) {
		g.flushing <- items
		<-g.release
		results := make([]Result[int], len(items))
		for i, item := range items {
			if results[i].Value = 2 * item; item%2 == 1 {
				results[i].Err = errOdd
			}
		}
		return results, nil
	})
	return g
}

func (g gated) awaitWaiting(count int) {
	for waiting := 0; waiting != count; runtime.Gosched() {
		g.mu.Lock()
		waiting = len(g.waiting)
		g.mu.Unlock()
	}
}

func TestCallsGatherDuringAFlushUpToTheBounds(t *testing.T) {
	g := newGated()
	var calls sync.WaitGroup
	call := func(item int) {
		calls.Go(func() {
			doubled, err := g.Do(t.Context(), item)
			assert.Equal(t, 2*item, doubled)
			assert.Equal(t, item%2 == 1, errors.Is(err, errOdd))
		})
	}
	call(0)
	require.Equal(t, []int{0}, <-g.flushing, "a lone call is flushed at once")
	for item := range MaxWaiting {
		call(item)
	}
	g.awaitWaiting(MaxWaiting)

	_, err := g.Do(t.Context(), 0)
	require.ErrorIs(t, err, ErrBusy)
	close(g.release)
	calls.Wait()
	for range MaxWaiting / MaxItems {
		require.Len(t, <-g.flushing, MaxItems)
	}
	doubled, err := g.Do(t.Context(), 4)
	require.NoError(t, err)
	require.Equal(t, 8, doubled)
}

func TestACallerWhoGivesUpIsDroppedOnlyBeforeTheFlush(t *testing.T) {
	g := newGated()
	ctx, giveUp := context.WithCancel(t.Context())
	inFlush, queued := make(chan error), make(chan error)
	do := func(item int, done chan error) {
		_, err := g.Do(ctx, item)
		done <- err
	}
	go do(2, inFlush)
	<-g.flushing
	go do(4, queued)
	g.awaitWaiting(1)
	giveUp()
	close(g.release)

	require.NoError(t, <-inFlush)
	require.ErrorIs(t, <-queued, context.Canceled)
	require.Empty(t, g.flushing)
}

func TestACallWhoseTurnComesTooLateIsDropped(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := newGated()
		var calls sync.WaitGroup
		for item, want := range []error{nil, context.DeadlineExceeded} {
			calls.Go(func() {
				_, err := g.Do(t.Context(), 2*item)
				assert.Equal(t, want, err)
			})
			synctest.Wait()
		}
		time.Sleep(turnTimeout + time.Second)
		close(g.release)
		calls.Wait()
		require.Len(t, g.flushing, 1)
	})
}

func TestAFaultyFlushFailsItsCallsAndNoLaterOnes(t *testing.T) {
	b := New("test", func(_ context.Context, items []string) ([]Result[string], error) {
		switch items[0] {
		case "panic":
			panic("boom")
		case "error":
			return []Result[string]{{Value: "uncommitted"}}, errOdd
		case "short":
			return nil, nil
		}
		return []Result[string]{{Value: "done"}}, nil
	})
	for _, fault := range []string{"panic", "error", "short"} {
		value, err := b.Do(t.Context(), fault)
		require.Error(t, err)
		require.Empty(t, value)
		value, err = b.Do(t.Context(), "fine")
		require.NoError(t, err)
		require.Equal(t, "done", value)
	}
}
