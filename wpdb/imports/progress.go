package imports

import (
	"context"

	"wptally/wpdb"
)

// importProgress is what imports have set once, and must not set again, because the owner may have changed it since.
type importProgress struct {
	// Types has the source names of those whose names and rules were imported.
	Types []string `json:"types"`
	// LastSoldPost is the last post that myCred was selling when an import first found it inactive.
	LastSoldPost *int64 `json:"last_sold_post"`
}

var storedProgress = wpdb.Setting[importProgress]{Name: "imports.progress"}

func (im *importer) saveProgress(ctx context.Context, change func(*importProgress)) error {
	if im.DryRun {
		return nil
	}
	_, err := storedProgress.Update(ctx, im.DB, func(progress *importProgress) error {
		change(progress)
		return nil
	})
	return err
}
