package events

import (
	"context"
	"time"

	"wptally/wpdb"
)

// Page is a part of the feed, oldest first.
type Page struct {
	Events []Event `json:"events"`
	// Next is the cursor to ask with next, also when there were no events.
	Next int64 `json:"next,string"`
	// Missed is how many events after the cursor had expired. They came before those of the page.
	Missed int64 `json:"missed"`
}

// After returns up to limit events that follow a cursor, which is the id of the last event that the reader has. It
// writes nothing if there is none. It refuses a cursor that the feed has not reached.
func (s *Store) After(ctx context.Context, cursor int64, limit int) (Page, error) {
	page := Page{Events: []Event{}, Next: cursor}
	// Before the extent, or an event that another reader places between the two reads would be in neither.
	hasUnplaced, err := s.hasUnplaced(ctx)
	if err != nil {
		return page, err
	}
	feed, err := storedExtent.Load(ctx, s.db)
	if err != nil {
		return page, err
	}
	if cursor > feed.Last {
		return page, wpdb.Refuse(wpdb.Conflict, "cursor_ahead", "The cursor is %d, but the last event is %d. "+
			"It is another site's, or the database was restored from a backup. Begin again without after.",
			cursor, feed.Last)
	}
	if cursor == feed.Last && !hasUnplaced {
		return page, nil
	}
	if feed, err = s.placeChunk(ctx); err != nil {
		return page, err
	}
	// For a reader who is far behind, the server would sort the whole table.
	page.Events, err = s.read(ctx,
		"FORCE INDEX (by_position) WHERE position > ? AND position <= ? ORDER BY position LIMIT ?",
		cursor, feed.Last, limit)
	// Positions have no gaps, so this is right even if prune has run meanwhile.
	page.Next = feed.Last
	if count := len(page.Events); count > 0 {
		page.Next = page.Events[count-1].ID
	}
	page.Missed = page.Next - cursor - int64(len(page.Events))
	return page, err
}

// Since is After for a reader who has no cursor yet, and so has missed nothing. It begins after the last event that
// happened before a time, or for the zero time with the oldest.
func (s *Store) Since(ctx context.Context, since time.Time, limit int) (Page, error) {
	cursor, err := s.cursorAt(ctx, since)
	if err != nil {
		return Page{}, err
	}
	page, err := s.After(ctx, cursor, limit)
	page.Missed = 0
	return page, err
}

func (s *Store) cursorAt(ctx context.Context, since time.Time) (int64, error) {
	if since.IsZero() {
		return 0, nil
	}
	if err := s.placeAll(ctx); err != nil {
		return 0, err
	}
	feed, err := s.placeChunk(ctx) // The cursor must be on disk, even if no event follows it.
	if err != nil {
		return 0, err
	}
	// The feed is in the order of time, apart from transactions that overlapped, so halving it needs no index.
	earlier, later := feed.Pruned, feed.Last+1
	for later-earlier > 1 {
		middle := (earlier + later) / 2
		isLater, err := wpdb.Value[bool](ctx, s.db,
			"SELECT at >= ? FROM {tally_events} WHERE position = ?", since, middle)
		if err != nil {
			return 0, err
		}
		if isLater {
			later = middle
		} else {
			earlier = middle // Also if prune has just removed it.
		}
	}
	return earlier, nil
}
