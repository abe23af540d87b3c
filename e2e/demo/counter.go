package main

import (
	_ "embed"
	"net/http"
	"os"
	"path/filepath"

	"wptally/e2e/site"
)

var (
	//go:embed certificate.php
	certificatePage []byte
	//go:embed certificate.js
	certificateScript string
)

// addCounterPage adds a live counter whose button leads to a certificate. The plugin knows nothing of the certificate.
func addCounterPage(d *demo) error {
	err := d.send(adminPut("counters/thanks", `{"name": "Supporters so far", "mode": "live", "current": 27}`))
	if err != nil {
		return err
	}
	if err := os.WriteFile(filepath.Join(d.Dir, "www", "certificate.php"), certificatePage, 0o600); err != nil {
		return err
	}
	_, err = d.addPage(site.Post{Slug: "thanks", Title: "Certificates", Content: `
<!-- wp:paragraph --><p>Each supporter gets one numbered certificate.
Reload, or press twice: your number stays yours.</p><!-- /wp:paragraph -->
[tally_counter key="thanks" button="Get my certificate"]
<p><label><input type="checkbox" id="fail-first"> Make the certificate's first render fail</label></p>
<script>` + certificateScript + `</script>`})
	return err
}

// addBlanketPage adds a counter that starts again each year.
func addBlanketPage(d *demo) error {
	calls := []call{adminPut("counters/squares",
		`{"name": "Squares this year", "mode": "live", "reset": "yearly", "prefix": "{year}-", "digits": 4}`)}
	for n := range 12 {
		calls = append(calls, call{guest(n), http.MethodPost, "/counters/squares/issues", nil})
	}
	if err := d.send(calls...); err != nil {
		return err
	}
	_, err := d.addPage(site.Post{Slug: "blanket", Title: "Our blanket", Type: "page", Content: `
<!-- wp:paragraph --><p>Each year we sew our squares into one blanket. Take a number, and pin it to your square.
On New Year’s Day we begin a new blanket, and the numbers start again from 1.</p><!-- /wp:paragraph -->
[tally_counter key="squares" digits="4" button="Number my square"]`})
	return err
}
