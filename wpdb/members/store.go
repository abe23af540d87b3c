// Package members owns the members tables.
package members

import "wptally/wpdb"

// Store is the site's members.
type Store struct {
	db *wpdb.DB
}

// New returns the store. It does not touch the database.
func New(db *wpdb.DB) *Store { return &Store{db: db} }

// Feature hands the store to the commands and jobs.
func (s *Store) Feature() wpdb.Feature { return wpdb.Feature{Name: "members"} }
