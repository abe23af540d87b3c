// Package serials owns the serials tables.
package serials

import "wptally/wpdb"

// Store is the site's serials.
type Store struct {
	db       *wpdb.DB
	stateDir string
}

// New returns the store. It does not touch the database.
func New(db *wpdb.DB, stateDir string) *Store { return &Store{db: db, stateDir: stateDir} }

// Feature hands the store to the commands and jobs.
func (s *Store) Feature() wpdb.Feature { return wpdb.Feature{Name: "serials"} }
