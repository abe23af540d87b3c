package e2e

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func docsRead(t *testing.T, patterns ...string) map[string]string {
	texts := map[string]string{}
	for _, pattern := range patterns {
		paths, err := filepath.Glob(pattern)
		require.NoError(t, err)
		require.NotEmpty(t, paths, pattern)
		for _, path := range paths {
			text, err := os.ReadFile(path)
			require.NoError(t, err)
			texts[path] = string(text)
		}
	}
	return texts
}

func TestDocsNameTestsThatExist(t *testing.T) {
	var source strings.Builder
	for _, text := range docsRead(t, "../*/*_test.go", "../*/*/*_test.go") {
		source.WriteString(text)
	}
	for page, text := range docsRead(t, "../docs/*.md") {
		for _, name := range regexp.MustCompile("`(Test[A-Z]\\w+)`").FindAllStringSubmatch(text, -1) {
			require.True(t, strings.Contains(source.String(), "func "+name[1]+"("), "%s names %s", page, name[1])
		}
	}
}

func TestDocsLinkToPagesAndHeadingsThatExist(t *testing.T) {
	pages := docsRead(t, "../README.md", "../docs/*.md")
	anchors := map[string]bool{}
	for page, text := range pages {
		for _, heading := range regexp.MustCompile(`(?m)^#+ (.+)`).FindAllStringSubmatch(text, -1) {
			words := regexp.MustCompile(`[^\w -]`).ReplaceAllString(strings.ToLower(heading[1]), "")
			anchors[page+"#"+strings.ReplaceAll(words, " ", "-")] = true
		}
	}
	for page, text := range pages {
		for _, link := range regexp.MustCompile(`\]\(([^:)#]*)(#[^)]+)?\)`).FindAllStringSubmatch(text, -1) {
			target := page
			if link[1] != "" {
				target = filepath.Join(filepath.Dir(page), link[1])
			}
			_, err := os.Stat(target)
			require.NoError(t, err, page)
			require.True(t, link[2] == "" || anchors[target+link[2]], "%s links to %s", page, link[0])
		}
	}
}
