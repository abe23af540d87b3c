package main

import (
	"context"
	"io"

	"wptally/wpdb/features"
)

type exportCommand struct {
	What string `arg:"" enum:"ledger,votes,stats,issues" help:"ledger, votes, stats or issues."`
	BOM  bool   `help:"Begin with a byte order mark, without which Excel garbles names that are not ASCII."`
}

func (c exportCommand) Run(ctx context.Context, a *app) error {
	return a.withSite(ctx, func(set *features.Set) error {
		table, err := set.Export(c.What)
		if err != nil {
			return err
		}
		if c.BOM {
			if _, err := io.WriteString(a.out, "\ufeff"); err != nil {
				return err
			}
		}
		return table.WriteCSV(ctx, a.out)
	})
}
