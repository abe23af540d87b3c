package wp

import (
	"encoding/json"
	"fmt"
	"html"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/stretchr/testify/require"

	"wptally/wpdb/phpvalue"
)

func FuzzOrigin(f *testing.F) {
	for _, seed := range []string{
		"", " HTTPS://Blog.Example:443/path", "http://[::1]:8080", "http://a@b:80", "https://*.example", "null",
		"https://пример.рф:8443",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, address string) {
		if origin := originOf(address); origin != "" {
			require.Regexp(t, `^https?://[^*/?#@]+$`, origin)
		}
	})
}

func FuzzStartOfToday(f *testing.F) {
	zones := []string{"America/Santiago", "America/Havana", "Asia/Amman", "Africa/Cairo", "Australia/Lord_Howe", ""}
	f.Add(uint8(0), int8(0), uint32(1788700000)) // The clocks skipped that midnight.
	f.Add(uint8(2), int8(0), uint32(1635500000)) // They went back to that one.
	f.Add(uint8(5), int8(-38), uint32(0))
	f.Fuzz(func(t *testing.T, zone uint8, quarterHours int8, seconds uint32) {
		site := Site{Zone: siteZone(zones[int(zone)%len(zones)], fmt.Sprint(float64(quarterHours%57)/4))}
		now := time.Unix(int64(seconds), 0)
		start := site.Start(Today, now)
		require.Equal(t, site.Day(now), site.Day(start))
		require.Less(t, site.Day(start.Add(-time.Second)), site.Day(now))
	})
}

func FuzzLatin1(f *testing.F) {
	f.Add("é张三\u0081😀")
	f.Fuzz(func(t *testing.T, text string) {
		db := New(nil)
		db.applyPluginReport(`{"sample":"` + sampleLatin1 + `"}`)
		if utf8.ValidString(text) {
			require.Equal(t, text, db.DecodeText(db.EncodeText(text)))
			require.True(t, utf8.ValidString(db.DecodeText(text)))
		}
	})
}

func FuzzRoles(f *testing.F) {
	f.Add(`editor";b:1;}`, `a:1:{s:6:"editor";b:1;`)
	f.Fuzz(func(t *testing.T, role, stored string) {
		role = "r" + role // To PHP, a key of digits is a number.
		require.Equal(t, []string{role}, ParseRoles(phpvalue.Encode(phpvalue.Array{{Key: role, Value: true}})))
		for _, role := range ParseRoles(stored) {
			require.True(t, role == unreadableRoles || strings.Contains(stored, `"`+role+`"`))
		}
	})
}

func FuzzVisibility(f *testing.F) {
	f.Add(`{"readers":"everyone","viewable_types":["post"]}`)
	f.Add(`{"readers":"everyone","viewable_types":7}`)
	f.Fuzz(func(t *testing.T, option string) {
		site := Site{Detected: parseVisibility(option)}
		if site.CurrentReaders() != ReadersStaff && option != "" {
			var said struct{ Readers Readers }
			require.NoError(t, json.Unmarshal([]byte(option), &said), "a damaged value opens nothing")
			require.Equal(t, said.Readers, site.CurrentReaders())
		}
	})
}

func FuzzTitle(f *testing.F) {
	f.Add("<b>List<int></b> &amp; more")
	f.Fuzz(func(t *testing.T, title string) {
		require.Equal(t, title, plainText("<EM class='a'>"+html.EscapeString(title)+"</em>"))
	})
}

func FuzzTypedList(f *testing.F) {
	f.Add(" Post，page、,post")
	f.Fuzz(func(t *testing.T, typed string) {
		if list, err := NormalizeList("post_types", []string{typed}, PostTypeName); err == nil {
			require.True(t, len(list) <= MaxListSetting && slices.IsSorted(list))
			again, err := NormalizeList("post_types", list, PostTypeName)
			require.NoError(t, err)
			require.Equal(t, list, again)
		}
	})
}
