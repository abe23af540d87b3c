// Package wordpress carries the companion plugin inside the binary.
package wordpress

import "embed"

// Plugin holds the folder "wptally", as it is installed under wp-content/plugins.
//
//go:embed wptally
var Plugin embed.FS
