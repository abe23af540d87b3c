package main

import (
	"context"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/schollz/progressbar/v3"

	"wptally/wpdb/features"
	"wptally/wpdb/imports"
)

type importCommand struct {
	Source      string   `arg:"" help:"recipes (the site's own earlier PHP code), mycred, gamipress, post-views-counter, wp-postviews, popular-posts, wp-ulike, wp-polls or rest-api-to-miniprogram."`
	DryRun      bool     `help:"Only report what would be imported."`
	All         bool     `help:"For mycred and gamipress: also every point type, ranks, badges, rules, the log, and what myCred sells."`
	Type        []string `placeholder:"NAME" help:"For mycred and gamipress: the point types to import, where there are several. With --all, the one that becomes the built-in type."`
	Round       string   `placeholder:"HOW" help:"For mycred and gamipress: nearest, down or up, where balances have fractions."`
	ViewsKey    string   `placeholder:"KEY" help:"For recipes: the post meta in which the old code counted views."`
	LikesKey    string   `placeholder:"KEY" help:"For recipes: the post meta in which it counted likes."`
	DislikesKey string   `placeholder:"KEY" help:"For recipes: the post meta in which it counted dislikes."`
}

func (c importCommand) options() imports.Options {
	word := func(typed string) string { return strings.ToLower(strings.TrimSpace(typed)) }
	return imports.Options{
		Source: word(c.Source), DryRun: c.DryRun, All: c.All, Types: c.Type, Round: word(c.Round),
		ViewsKey: strings.TrimSpace(c.ViewsKey), LikesKey: strings.TrimSpace(c.LikesKey),
		DislikesKey: strings.TrimSpace(c.DislikesKey),
	}
}

// Validate is called by the parser.
func (c importCommand) Validate() error { return c.options().Check() }

func (c importCommand) Run(ctx context.Context, a *app) error {
	return a.withSite(ctx, func(set *features.Set) error {
		options, bars := c.options(), &progressBars{out: a.errOut}
		options.Progress = bars.show
		var warnings []string
		options.Warn = func(warning string) { warnings = append(warnings, warning) }
		run, err := imports.Run(ctx, set, options)
		bars.endLine()
		if err != nil && len(run.Counts) == 0 {
			return err
		}
		printErr := a.printRun("import "+options.Source, run)
		for _, warning := range warnings {
			fmt.Fprintf(a.out, "import %s: warning: %s\n", options.Source, warning)
		}
		if err != nil {
			return fmt.Errorf("the import stopped early, and running it again brings the rest: %w", err)
		}
		return printErr
	})
}

// progressBars draws a bar for each step, one under another.
type progressBars struct {
	out io.Writer
	bar *progressbar.ProgressBar
}

func (p *progressBars) show(step string, percent int) {
	if p.bar == nil {
		p.bar = progressbar.NewOptions(100, progressbar.OptionSetWriter(p.out), progressbar.OptionSetDescription(step),
			progressbar.OptionThrottle(200*time.Millisecond), progressbar.OptionSetRenderBlankState(true))
	}
	_ = p.bar.Set(percent) // A broken progress bar must not stop an import.
	if percent == 100 {
		p.endLine()
	}
}

func (p *progressBars) endLine() {
	if p.bar != nil {
		fmt.Fprintln(p.out)
		p.bar = nil
	}
}
