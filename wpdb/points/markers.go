package points

import "strconv"

// marker returns the time in the subject's own _points_credited. One that was copied from another subject is not its
// own. A marker that holds no time counts as written now.
func (s *subject) marker(now int64) (at int64, marked bool) {
	text, marked := s.meta.Get(s.ID, markerKey)
	if _, tagged := s.meta.Get(s.ID, markerForKey); !marked || tagged && !s.meta.Contains(s.ID, markerForKey, decimal(s.ID)) {
		return 0, false
	}
	if at, err := strconv.ParseInt(text, 10, 64); err == nil && at > 0 {
		return at, true
	}
	return now, true
}

// mirror notes the meta changes that a verdict calls for, and reports whether there are any.
func (s *subject) mirror(v verdict) (changed bool) {
	if !s.row.found {
		return false
	}
	if v.Result == Pending {
		return s.meta.Set(s.ID, pendingKey, "1")
	}
	if v.record.markedAt != 0 {
		_, marked := s.marker(0)
		// First, so that a duplicator which copies row by row never shows a marker without its tag.
		changed = s.meta.Set(s.ID, markerForKey, decimal(s.ID))
		if !marked || !v.record.inherited { // The old code's own marker stays as it wrote it.
			changed = s.meta.Set(s.ID, markerKey, decimal(v.record.markedAt)) || changed
		}
	}
	if v.record.state != open {
		changed = s.meta.Delete(s.ID, pendingKey) || changed
	}
	return changed
}

func decimal(number int64) string { return strconv.FormatInt(number, 10) }
