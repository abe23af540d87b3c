package serials

import (
	"context"
	"fmt"

	"wptally/wpdb"
)

// consultMark compares a locked counter with its mark. That also proves that the mark can be written before a number
// is taken. It does not raise the mark: the row may show a commit that is not on disk yet, and that a crash would undo.
func (s *Store) consultMark(ctx context.Context, c *counter) error {
	mark, err := s.marks.advance(ctx, c.Key, 0)
	if mark > c.live.current {
		c.mark = max(c.mark, mark)
	}
	return err
}

// withMark is consultMark for a counter that was read without its lock, and changes nothing.
func (s *Store) withMark(ctx context.Context, c *counter) (Detail, error) {
	mark, err := s.marks.read(ctx, c.Key)
	if err == nil && mark > c.live.current {
		// Numbers may have been issued since the row was read. Only a row that is newer than the mark can be behind it.
		c, err = selectCounter(ctx, s.db, c.Key)
	}
	if err != nil {
		return Detail{}, err
	}
	c.mark = max(c.mark, mark)
	return c.detail(), nil
}

// shareMarks notes in the database which counters are behind this instance's marks, so that instances with other state
// folders stop too.
func (s *Store) shareMarks(ctx context.Context, run *wpdb.Run) error {
	return s.eachCounter(ctx, func(c *counter) error {
		noted := c.mark
		run.Try("counter "+c.Key, func() error {
			detail, err := s.withMark(ctx, c)
			if err != nil || detail.RaiseTo == nil {
				return err
			}
			s.db.Log.Warn(behindFault(detail).Error())
			if *detail.RaiseTo <= noted {
				return nil
			}
			return run.Do("counters stopped", 1, func() error {
				return s.db.Tx(ctx, func(tx *wpdb.Tx) error {
					tx.Queue("UPDATE {tally_counters} SET mark = GREATEST(mark, ?) WHERE counter_key = ?", *detail.RaiseTo, c.Key)
					return nil
				})
			})
		})
		return nil
	})
}

// Start readies the state folder of a migrated site for serving. It returns a *wpdb.Fault if the folder is unusable.
func (s *Store) Start(ctx context.Context) error {
	if _, err := s.marks.folder(ctx); err != nil {
		return err
	}
	if err := s.marks.probe(); err != nil {
		return err
	}
	err := s.eachCounter(ctx, func(c *counter) error {
		_, err := s.marks.advance(ctx, c.Key, c.live.current)
		return err
	})
	if err != nil {
		return err
	}
	run := s.db.NewRun(wpdb.RunOptions{})
	if err := s.shareMarks(ctx, run); err != nil {
		return err
	}
	return run.Err()
}

// CheckStateDir returns a *wpdb.Fault if the state folder cannot be written to. It needs no database.
func (s *Store) CheckStateDir() error { return s.marks.probe() }

// CheckMarks returns a *wpdb.Fault for each counter that is behind, or whose mark cannot be read. It changes nothing.
func (s *Store) CheckMarks(ctx context.Context) (faults []error) {
	if _, err := s.marks.folder(ctx); err != nil {
		return []error{err}
	}
	err := s.eachCounter(ctx, func(c *counter) error {
		if detail, err := s.withMark(ctx, c); err != nil {
			faults = append(faults, err)
		} else if detail.RaiseTo != nil {
			faults = append(faults, behindFault(detail))
		}
		return nil
	})
	if err != nil {
		faults = append(faults, err)
	}
	return faults
}

func behindFault(c Detail) *wpdb.Fault {
	return &wpdb.Fault{
		Problem: fmt.Sprintf("the counter %s is at %d but had reached %d, so it issues no live numbers: was a backup restored?", c.Key, c.LiveCurrent, *c.RaiseTo),
		Fix:     fmt.Sprintf(`raise it to at least %d, in wp-admin or with PUT /v1/admin/counters/%s {"current":%[1]d}`, *c.RaiseTo, c.Key),
	}
}
