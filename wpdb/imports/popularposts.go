package imports

import (
	"context"
	"time"

	"wptally/wpdb"
	"wptally/wpdb/mirror"
	"wptally/wpdb/stats"
)

// popularPosts reads WordPress Popular Posts. The table popularpostsdata has each post's total, which decides how many
// views it gets. popularpostssummary dates them. It may have a row for each view, and may have been pruned.
func (im *importer) popularPosts(ctx context.Context) error {
	totals, err := im.table(ctx, "popularpostsdata")
	if err != nil {
		return err
	}
	if totals == "" {
		return im.notFound("there is no table %spopularpostsdata. "+
			"Deleting the plugin drops it: restore that table from a backup", im.DB.Prefix())
	}
	summary, err := im.table(ctx, "popularpostssummary")
	if err != nil {
		return err
	}
	batch := im.newStatsBatch(im.Source)
	addPost := func(total popularViews) error {
		if !total.isCount() {
			im.skipUnreadable("counts", "post_id", total.post)
			return nil
		}
		counts, err := batch.post(ctx, total.post)
		if err != nil {
			return err
		}
		counts.Total.Views = total.views
		if summary == "" {
			return nil
		}
		return im.addPopularDays(ctx, summary, total.post, counts)
	}
	err = im.walk(ctx, "importing views", posts, func(chunk wpdb.Chunk) error {
		return eachRow(ctx, im.DB, popularViewsFields, addPost, "SELECT postid, '', COALESCE(pageviews, 0) FROM "+
			totals+" WHERE postid BETWEEN ? AND ? ORDER BY postid", chunk.First, chunk.Last)
	})
	if err != nil {
		return err
	}
	return batch.flush(ctx)
}

// popularViews is a post's views on a day, or in total.
type popularViews struct {
	post, views int64
	day         string
}

func popularViewsFields(v *popularViews) []any { return []any{&v.post, &v.day, &v.views} }

func (v popularViews) isCount() bool { return v.views >= 0 && v.views <= mirror.MaxCount }

// addPopularDays has the server add up one post's rows, so memory holds its days however many views it has.
func (im *importer) addPopularDays(ctx context.Context, summary string, post int64, counts *stats.SourceCounts) error {
	addDay := func(v popularViews) error {
		day, err := time.Parse(time.DateOnly, v.day)
		if err != nil || day.Unix() < 0 || !v.isCount() {
			im.skipUnreadable("days (their views stay in the total)", "post_id", post)
			return nil
		}
		counts.Days[v.day] = stats.Counts{Views: v.views}
		return nil
	}
	return eachRow(ctx, im.DB, popularViewsFields, addDay, `
		SELECT postid, CAST(view_date AS CHAR), GREATEST(LEAST(SUM(pageviews), ?), -1) FROM `+summary+`
		WHERE postid = ? GROUP BY postid, view_date`, mirror.MaxCount+1, post)
}
