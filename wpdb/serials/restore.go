package serials

import (
	"context"
	"errors"
	"fmt"

	"wptally/wpdb"
	"wptally/wpdb/feature"
)

// ownFolders returns the folders that the site writes to. Do not call it inside a transaction.
func (s *Store) ownFolders(ctx context.Context) ([]string, error) {
	f, err := s.folders.Get(ctx, struct{}{})
	return f.own(), err
}

// checkHighestIssued compares a locked counter's series with its files. That also proves that they can be written
// before a number is taken. It does not raise them: the row may show a commit that is not on disk yet, and that a crash
// would undo.
func (s *series) checkHighestIssued(folders []string) error {
	highest, err := raiseHighest(folders, s.file(), 0)
	if highest > s.live.current {
		s.highestIssued = max(s.highestIssued, highest)
	}
	return err
}

// hasLostItsReset reports whether the files have live numbers of the counter only under the other value of reset, as
// after the restore of a backup from before that was changed. Its first serial could then look like one of those.
func (c *counter) hasLostItsReset(folders []string, yearsOf yearsWithFiles) (bool, error) {
	if c.active().live.current > 0 {
		return false, nil
	}
	years, err := yearsOf(c.Key)
	if err != nil {
		return false, err
	}
	isUsed := map[Reset]bool{}
	for _, year := range append(years, 0) {
		highest, err := readHighest(folders, fileName(c.Key, year))
		switch {
		case err != nil:
			return false, err
		case highest > 0 && year == 0:
			isUsed[Never] = true
		case highest > 0:
			isUsed[Yearly] = true
		}
	}
	return !isUsed[c.Reset] && isUsed[c.Reset.other()], nil
}

// checkedSeries is checkHighestIssued for a series that was read without its lock. It changes nothing, and returns a
// copy.
func (s *Store) checkedSeries(ctx context.Context, folders []string, stored *series) (*series, error) {
	checked := new(*stored)
	highest, err := readHighest(folders, stored.file())
	if err == nil && highest > stored.live.current {
		// Numbers may have been issued since the row was read. Only a row that is newer than the files can be behind.
		checked, err = selectSeries(ctx, s.db, stored.key, stored.year)
	}
	if err != nil {
		return nil, err
	}
	checked.highestIssued = max(checked.highestIssued, highest)
	return checked, nil
}

// eachSeries visits every series that can have live numbers, and stops at the first error.
func (s *Store) eachSeries(ctx context.Context, folders []string, visit func(*series) error) error {
	yearsOf := listYears(folders)
	return s.eachCounter(ctx, func(c *counter) error {
		all, err := c.seriesUnder(ctx, s.db, yearsOf, c.Reset)
		for i := 0; i < len(all) && err == nil; i++ {
			err = visit(&all[i])
		}
		return err
	})
}

// stopCountersBehind notes in the database which counters are behind this instance's files, so that instances with
// other state folders stop too.
func (s *Store) stopCountersBehind(ctx context.Context, run *feature.Run) error {
	folders, err := s.ownFolders(ctx)
	if err != nil {
		return err
	}
	return s.eachSeries(ctx, folders, func(stored *series) error {
		run.Try("counter "+stored.String(), func() error { return s.stopIfBehind(ctx, run, folders, stored) })
		return nil
	})
}

func (s *Store) stopIfBehind(ctx context.Context, run *feature.Run, folders []string, stored *series) error {
	checked, err := s.checkedSeries(ctx, folders, stored)
	if err != nil || !checked.behind() {
		return err
	}
	s.db.Log.Warn(behindFault(checked).Error())
	if checked.highestIssued <= stored.highestIssued {
		return nil
	}
	return run.Do("counters stopped", 1, func() error {
		return s.db.Tx(ctx, func(tx *wpdb.Tx) error {
			tx.Queue("UPDATE {tally_counters} SET version = version + 1 WHERE counter_key = ?", stored.key)
			locked, err := selectSeries(ctx, tx, stored.key, stored.year)
			if err != nil {
				return err
			}
			locked.highestIssued = max(locked.highestIssued, checked.highestIssued)
			queueSave(tx, locked)
			return nil
		})
	})
}

// Start readies the state folder of a migrated site for serving. It returns a *wpdb.Fault if the folder is unusable.
func (s *Store) Start(ctx context.Context) error {
	f, err := s.folders.Get(ctx, struct{}{})
	if err != nil {
		return err
	}
	if err := s.inherit(ctx, f); err != nil {
		return err
	}
	renew := func(stored *series) error { return s.renewFiles(ctx, f.own(), stored) }
	if err := s.eachSeries(ctx, f.own(), renew); err != nil {
		return err
	}
	run := feature.NewRun(s.db, feature.RunOptions{})
	if err := s.stopCountersBehind(ctx, run); err != nil {
		return err
	}
	return run.Err()
}

// renewFiles brings a series's files up to each other and to the database.
func (s *Store) renewFiles(ctx context.Context, folders []string, stored *series) error {
	highest, err := readHighest(folders, stored.file())
	if err != nil {
		return err
	}
	if stored.live.current > highest {
		// A number that a crash could still undo would leave a sound database behind its files.
		key, year := stored.key, stored.year
		err = s.db.Tx(ctx, func(tx *wpdb.Tx) error {
			tx.AwaitDisk()
			stored, err = selectSeries(ctx, tx, key, year)
			return err
		})
		if err != nil {
			return err
		}
	}
	_, err = raiseHighest(folders, stored.file(), max(highest, stored.live.current))
	return err
}

// CheckStateDir returns a *wpdb.Fault if the state folder cannot be written to. It needs no database.
func (s *Store) CheckStateDir() error { return checkWritable(s.stateDir) }

// CheckCounters joins a *wpdb.Fault for each counter that is behind, or whose files cannot be read. It changes nothing.
func (s *Store) CheckCounters(ctx context.Context) error {
	f, err := s.folders.Get(ctx, struct{}{})
	if err != nil {
		return err
	}
	past, err := history.Load(ctx, s.db)
	if err != nil {
		return err
	}
	inherited, err := f.inherited(past)
	if err != nil {
		return err
	}
	folders := append(f.own(), inherited...)
	var faults []error
	err = s.eachSeries(ctx, folders, func(stored *series) error {
		checked, err := s.checkedSeries(ctx, folders, stored)
		if err != nil {
			faults = append(faults, err)
		} else if checked.behind() {
			faults = append(faults, behindFault(checked))
		}
		return nil
	})
	if err != nil || len(faults) > 0 { // An unreadable file would be reported twice.
		return errors.Join(append(faults, err)...)
	}
	yearsOf := listYears(folders)
	err = s.eachCounter(ctx, func(c *counter) error {
		isLost, err := c.hasLostItsReset(folders, yearsOf)
		if isLost {
			faults = append(faults, lostResetFault(c))
		}
		return err
	})
	return errors.Join(append(faults, err)...)
}

func lostResetFault(c *counter) *wpdb.Fault {
	return &wpdb.Fault{
		Problem: fmt.Sprintf("the counter %s issued live numbers while its reset was %s, and it is now %s, "+
			"as after a restored backup, so it issues no more", c.Key, c.Reset.other(), c.Reset),
		Fix: fmt.Sprintf(`set it back, in wp-admin or with PUT /v1/admin/counters/%s {"reset":%q}, and then raise it`,
			c.Key, c.Reset.other()),
	}
}

func behindFault(s *series) *wpdb.Fault {
	stopped, body := "live numbers", fmt.Sprintf(`{"current":%d}`, s.highestIssued)
	if s.year != 0 {
		stopped, body = "live numbers of that year", fmt.Sprintf(`{"current":%d,"year":%d}`, s.highestIssued, s.year)
	}
	return &wpdb.Fault{
		Problem: fmt.Sprintf("the counter %s is at %d but had reached %d, as after a restored backup, "+
			"so it issues no %s", s, s.live.current, s.highestIssued, stopped),
		Fix: fmt.Sprintf("raise it to at least %d, in wp-admin or with PUT /v1/admin/counters/%s %s",
			s.highestIssued, s.key, body),
	}
}
