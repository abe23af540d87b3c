package wp

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func TestAnOriginIsWrittenAsABrowserSendsIt(t *testing.T) {
	for typed, want := range map[string]string{
		"https://Пример.рф/блог":        "https://xn--e1afmkfd.xn--p1ai",
		"https://xn--e1afmkfd.xn--p1ai": "https://xn--e1afmkfd.xn--p1ai",
		"http://例え。テスト:8080":            "http://xn--r8jz45g.xn--zckzah:8080",
		"https://ａｐｐ.example:443":       "https://app.example",
		"https://straße.example":        "https://xn--strae-oqa.example",
		"http://my_app.example":         "http://my_app.example",
		"http://[::1]:8080":             "http://[::1]:8080",
		"https://＊.example":             "",
	} {
		require.Equal(t, want, originOf(typed), typed)
	}
}
