package events

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	"wptally/wpdb"
	"wptally/wpdb/wp"
)

// Event is something that happened to a member.
type Event struct {
	// ID is its position in the feed. Positions count from 1, without gaps.
	ID     int64  `json:"id"`
	Type   string `json:"type"`
	UserID int64  `json:"user_id"`
	// Data is a JSON object.
	Data json.RawMessage `json:"data"`
	At   time.Time       `json:"at"`

	entryID int64
}

// read returns events for showing, so none may appear under an id that now is another user's or post's. clauses is the
// SQL that follows the table's name.
func (s *Store) read(ctx context.Context, clauses string, args ...any) ([]Event, error) {
	fields := func(e *Event) []any { return []any{&e.ID, &e.Type, &e.UserID, &e.entryID, (*[]byte)(&e.Data), &e.At} }
	events, err := wpdb.Select(ctx, s.db, fields, `
		SELECT position, type, user_id, COALESCE(entry_id, 0), COALESCE(data, '{}'), at
		FROM {tally_events} `+clauses, args...)
	if err != nil {
		return nil, err
	}
	moved, err := s.recognize(ctx, events)
	if err != nil {
		return nil, err
	}
	if moved {
		return s.read(ctx, clauses, args...)
	}
	return events, s.addEntries(ctx, events)
}

func (s *Store) recognize(ctx context.Context, events []Event) (moved bool, err error) {
	var users, posts []int64
	for _, event := range events {
		users = append(users, event.UserID)
		if event.Type != postUnlocked {
			continue
		}
		var data struct {
			PostID   int64 `json:"post_id"`
			AuthorID int64 `json:"author_id"`
		}
		if err := json.Unmarshal(event.Data, &data); err != nil {
			return false, fmt.Errorf("event %d: %w", event.ID, err)
		}
		users, posts = append(users, data.AuthorID), append(posts, data.PostID)
	}
	if moved, err := s.identities.Recognize(ctx, wp.User, wpdb.SortedUnique(users)); moved || err != nil {
		return moved, err
	}
	return s.identities.Recognize(ctx, wp.Post, wpdb.SortedUnique(posts))
}

// addEntries makes each entry the data of its event.
func (s *Store) addEntries(ctx context.Context, events []Event) error {
	var ids []int64
	byEntry := map[int64]*Event{}
	for i, event := range events {
		if event.entryID != 0 {
			ids, byEntry[event.entryID] = append(ids, event.entryID), &events[i]
		}
	}
	entries, err := s.ledger.EntriesByID(ctx, ids)
	for i := 0; i < len(entries) && err == nil; i++ {
		byEntry[entries[i].ID].Data, err = json.Marshal(entries[i])
	}
	return err
}
