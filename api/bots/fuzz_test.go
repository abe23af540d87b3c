package bots

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func FuzzAnOwnersWordOnlyAddsBots(f *testing.F) {
	for _, seed := range []string{"", "Mozilla/5.0 (Linux; Android 10; CUBOT X30) Chrome/140", "Mozilla/5.0 (compatible; GPTBot/1.0)", "Mozilla/5.0 )(Android İ;"} {
		f.Add(seed, "chrome")
	}
	f.Fuzz(func(t *testing.T, userAgent, word string) {
		withWord := Is(userAgent, []string{word})
		require.True(t, withWord || !Is(userAgent, nil))
	})
}
