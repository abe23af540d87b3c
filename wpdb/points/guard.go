package points

import "wptally/wpdb"

// guard stands between a sweep and the rows that went missing or were changed from outside. A few are simply acted on.
// Once there are many it counts them all, which is costly, to tell whether a table may be half restored.
type guard struct {
	holdsBack func() (bool, error)
	act       func(ids []int64)

	waiting       []int64
	decided, held bool
}

func (g *guard) add(ids []int64) (err error) {
	g.waiting = append(g.waiting, ids...)
	if !g.decided && len(g.waiting) > wpdb.MassRows {
		g.held, err = g.holdsBack()
		g.decided, g.held = true, g.held || err != nil
	}
	if g.decided {
		g.flush()
	}
	return err
}

// flush acts on what is waiting. Call it when the sweep has ended.
func (g *guard) flush() {
	if !g.held {
		g.act(g.waiting)
	}
	g.waiting = nil
}
