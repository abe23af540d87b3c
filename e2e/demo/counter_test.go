package main

import (
	"testing"

	"github.com/stretchr/testify/require"

	"wptally/e2e/browser"
	"wptally/e2e/site"
)

func TestCertificateKeepsItsNumberWhenARenderFails(t *testing.T) {
	s, err := site.Start(site.Options{PageCache: true})
	require.NoError(t, err)
	t.Cleanup(s.Close) // after the browser has gone
	require.NoError(t, addCounterPage(&demo{Site: s, Author: s.Admin}))
	b := browser.New(t, s.URL)
	b.AllowErrors("502", "503", "404")

	b.Open("/thanks/")
	b.WaitFor("document.querySelector('.tally-counter-window').ariaLabel === '000027'")
	b.Screenshot("demo-counter")
	b.Click("#fail-first")
	b.Follow(".tally-counter-button")
	b.WaitText("body", "Your number is safe")

	require.NoError(t, s.Sidecar.Stop())
	b.Follow("a")
	b.WaitText("body", "Your number is safe")
	require.NoError(t, s.Sidecar.Start())
	b.Follow("a")
	require.Equal(t, "No. 000028", b.Text("#number"))
	b.Screenshot("demo-certificate")

	b.Follow("nav a")
	b.Follow(".tally-counter-button")
	require.Equal(t, "No. 000028", b.Text("#number"))
	b.Open("/certificate.php?issue=never-issued-0001")
	b.WaitText("body", "no such certificate")
	require.Empty(t, s.Notices())
}
