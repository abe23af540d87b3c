package imports

import (
	"context"
	"time"

	"wptally/wpdb"
	"wptally/wpdb/stats"
)

// postViewsCounter reads the rows of type 0, a day, and 4, the total. The other types hold the same views again, by week,
// month and year. A post's total comes last, and replaces the sum of its days, which may have been pruned.
func (im *importer) postViewsCounter(ctx context.Context) error {
	table, err := im.table(ctx, "post_views")
	if err != nil {
		return err
	}
	if table == "" {
		return im.notFound("there is no table %spost_views", im.DB.Prefix())
	}
	var (
		post, views int64
		isTotal     bool
		period      string
	)
	load := im.newLoad(im.Source)
	addRow := func() error {
		day, dayErr := time.Parse("20060102", period)
		if views < 0 || views > maxCount || !isTotal && (dayErr != nil || day.Unix() < 0) {
			im.skipUnreadable("counts", "post_id", post)
			return nil
		}
		counts, err := load.post(ctx, post)
		if err != nil {
			return err
		}
		if isTotal {
			counts.Total.Views = views
		} else {
			counts.Total.Views += views
			counts.Days[day.Format(time.DateOnly)] = stats.Counts{Views: views}
		}
		return nil
	}
	err = im.walk(ctx, "importing views", posts, func(chunk wpdb.Chunk) error {
		return im.stream(ctx, []any{&post, &isTotal, &period, &views}, addRow, chunk.SQL(
			"SELECT id, type = 4, period, LEAST(count, ?) FROM "+table+" WHERE id BETWEEN :first AND :last AND type IN (0, 4) ORDER BY id, type"), maxCount+1)
	})
	if err != nil {
		return err
	}
	return load.flush(ctx)
}
