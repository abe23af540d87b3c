package wpdb

// LockRow queues the lock on a named row, for work that has no row of its own to lock. It also changes that row, so
// that a cluster sees the conflict and the commit waits for the disk.
func (tx *Tx) LockRow(name string) {
	tx.Queue(`INSERT INTO {tally_settings} (name, value) VALUES (?, '1')
		ON DUPLICATE KEY UPDATE value = IF(value = '1', '2', '1')`, "lock."+name)
}

// ThisNode is SQL for a number that picks a node's own row of a sum, so that a cluster's nodes do not write the same
// one. It is 1 on a lone server. Galera gives each node another offset, so that their ids do not collide. It may
// change when a node joins, but the session's copy does not within a statement.
const ThisNode = "@@session.auto_increment_offset"
