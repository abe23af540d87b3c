package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"strings"
	"text/tabwriter"
	"time"

	"wptally/wpdb/bulk"
	"wptally/wpdb/features"
	"wptally/wpdb/ledger"
)

// maxPrintedProblems keeps the first ones on the screen when every row has the same fault.
const maxPrintedProblems = 100

type adjustCommand struct {
	File       string `arg:"" help:"A CSV file in UTF-8, with the columns member (id, login or e-mail) and points, and optionally reason and type. At most 10 MB and 100,000 rows."`
	DryRun     bool   `help:"Only check the file, and list what would be done."`
	Batch      string `placeholder:"NAME" help:"A row counts once under each name. Give a new name to make the same rows again."`
	Correction bool   `help:"Points that are taken also lower what members have earned. Use it to undo a mistake."`
}

func (c adjustCommand) Run(ctx context.Context, a *app) error {
	file, err := c.read()
	if err != nil {
		return err
	}
	return a.withSite(ctx, func(set *features.Set) error {
		store := bulk.New(set.DB, set.Identities, features.Get[*ledger.Store](set))
		options := bulk.Options{Batch: c.Batch, IsCorrection: c.Correction}
		plan, err := store.PlanFile(ctx, file, bulk.CommandLimit, options)
		if err != nil {
			return err
		}
		if ignored := strings.Join(plan.IgnoredColumns, ", "); ignored != "" {
			fmt.Fprintf(a.errOut, "adjust: warning: these columns are ignored: %s\n", ignored)
		}
		if len(plan.Problems) > 0 {
			return c.refuse(a.errOut, plan.Problems)
		}
		before := plan.Summary()
		if c.DryRun {
			err := printAdjustments(a.out, plan.Rows)
			fmt.Fprintf(a.out, "adjust: adjustments to make: %d (a dry run, so nothing was changed)\n", before.Left)
			printAdjustTotals(a.out, before)
			return err
		}
		made, err := store.Apply(ctx, plan, len(plan.Rows))
		fmt.Fprintf(a.out, "adjust: adjustments made: %d\n", made)
		if err != nil {
			return fmt.Errorf("the run stopped early, and running it again makes only the rest: %w", err)
		}
		printAdjustTotals(a.out, before)
		return nil
	})
}

// read takes one byte more than a file may have, so that the plan can refuse it.
func (c adjustCommand) read() ([]byte, error) {
	file, err := os.Open(c.File)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, int64(bulk.CommandLimit.Bytes)+1))
}

func (c adjustCommand) refuse(out io.Writer, problems []bulk.Problem) error {
	for _, problem := range problems[:min(len(problems), maxPrintedProblems)] {
		fmt.Fprintln(out, problem)
	}
	return fmt.Errorf("%s was refused, and nothing was changed. Problems: %d", c.File, len(problems))
}

func printAdjustments(out io.Writer, rows []bulk.Row) error {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "id\tlogin\tpoints\ttype\tstate\treason")
	for _, row := range rows {
		state := "new"
		if row.MadeAt != nil {
			state = "made " + row.MadeAt.UTC().Format(time.RFC3339)
		}
		fmt.Fprintf(table, "%d\t%s\t%+d\t%s\t%s\t%s\n",
			row.UserID, row.Login, row.Points, row.Type, state, cmp.Or(row.Reason, "-"))
	}
	return table.Flush()
}

func printAdjustTotals(out io.Writer, summary bulk.Summary) {
	for _, total := range summary.Totals {
		fmt.Fprintf(out, "adjust: %s: %d given, %d taken\n", total.Type.Key, total.Given, total.Taken)
	}
	if summary.Done > 0 {
		fmt.Fprintf(out,
			"adjust: rows skipped because they were made before: %d (a new --batch NAME makes them again)\n",
			summary.Done)
	}
}
