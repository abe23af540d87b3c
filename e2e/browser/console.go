package browser

import (
	"context"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/chromedp/chromedp"
)

// console gathers a tab's errors: console.error, uncaught exceptions and failed requests.
type console struct {
	mu      sync.Mutex
	errors  []string
	allowed []string
}

// AllowErrors expects console errors whose text or URL contains one of parts.
// Chromium logs every reply of 400 and above as one, with its status.
func (b *Browser) AllowErrors(parts ...string) {
	b.console.mu.Lock()
	defer b.console.mu.Unlock()
	b.console.allowed = append(b.console.allowed, parts...)
}

func watchConsole(ctx context.Context, t testing.TB) *console {
	c := &console{}
	messages := chromedp.Console(ctx)
	go func() {
		for message, err := range messages {
			if err != nil {
				return
			}
			if message.Type == chromedp.ConsoleError || message.IsException() {
				c.mu.Lock()
				c.errors = append(c.errors, message.Text+" at "+message.URL)
				c.mu.Unlock()
			}
		}
	}()
	t.Cleanup(func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		for _, text := range c.errors {
			if !slices.ContainsFunc(c.allowed, func(part string) bool { return strings.Contains(text, part) }) {
				t.Errorf("browser console: %s", text)
			}
		}
	})
	return c
}
