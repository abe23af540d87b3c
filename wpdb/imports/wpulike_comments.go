package imports

import (
	"context"
	"slices"

	"wptally/wpdb"
	"wptally/wpdb/commentlikes"
	"wptally/wpdb/stats"
)

// ulikeOldCommentLikes is the comment meta in which versions before 4 counted.
const ulikeOldCommentLikes = "_commentliked"

func (im *importer) importCommentULikes(ctx context.Context, reader ulikeReader, showsOldMeta bool) error {
	err := im.walk(ctx, "importing likes of comments", comments, func(chunk wpdb.Chunk) error {
		anonymous := map[int64]int64{}
		if showsOldMeta {
			if err := im.readOldCommentULikes(ctx, chunk, anonymous); err != nil {
				return err
			}
		}
		return im.importCommentChunk(ctx, reader, chunk, anonymous)
	})
	if err != nil || showsOldMeta {
		return err
	}
	return im.countLeftBehind(ctx, leftBehind{
		what: "comments' likes in the meta " + ulikeOldCommentLikes +
			`, which WP ULike does not show while "Old Meta Values" is off`,
		table: "commentmeta", where: "meta_key = '" + ulikeOldCommentLikes + "' AND meta_value NOT IN ('', '0')",
	})
}

// importCommentChunk adds to anonymous the likes that are no member's own, and hands each comment's over in one piece,
// because they are compared with what was imported before.
func (im *importer) importCommentChunk(
	ctx context.Context, reader ulikeReader, chunk wpdb.Chunk, anonymous map[int64]int64,
) error {
	var own []commentlikes.SourceLike
	err := reader.each(ctx, chunk, func(c ulikeChoice) error {
		switch {
		case c.reaction == stats.NoReaction:
			im.run.Count(ulikeTakenBack, 1)
			anonymous[c.item] += 0 // A comment whose last like went has still dropped.
			return nil
		case c.reaction == stats.Dislike:
			im.run.Count("left behind, dislikes of comments", 1)
			return nil
		case c.member == 0:
			anonymous[c.item]++
		default:
			own = append(own, commentlikes.SourceLike{CommentID: c.item, UserID: c.member, At: c.at})
		}
		im.run.Count("left behind, a visitor's repeated likes of one comment", c.repeats)
		return nil
	})
	if err != nil {
		return err
	}
	for likes := range slices.Chunk(own, batchRows) {
		withoutUser, err := im.commentLikes.ImportMembers(ctx, im.run, likes)
		if err != nil {
			return err
		}
		for _, like := range withoutUser {
			anonymous[like.CommentID]++
		}
	}
	// A chunk also spans deleted comments, which may be many.
	for ids := range slices.Chunk(sortedKeys(anonymous), batchRows) {
		counted := make(map[int64]int64, len(ids))
		for _, id := range ids {
			counted[id] = anonymous[id]
		}
		if err := im.commentLikes.ImportAnonymous(ctx, im.run, counted); err != nil {
			return err
		}
	}
	return nil
}

func (im *importer) readOldCommentULikes(ctx context.Context, chunk wpdb.Chunk, counts map[int64]int64) error {
	return im.eachMetaIn(ctx, chunk, comments, ulikeOldCommentLikes, func(id int64, value string, copies int64) error {
		im.run.Count(skippedCopies, copies)
		if count, isCount := parseCount(value); isCount {
			counts[id] = count
		} else {
			im.skipUnreadable("counts", "comment_id", id, "key", ulikeOldCommentLikes)
		}
		return nil
	})
}
