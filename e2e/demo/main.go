// Command demo runs a real WordPress with wptally on loopback until Ctrl-C. `make demo` starts it.
package main

import (
	"context"
	_ "embed"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"
	"syscall"
	"time"

	"wptally/e2e/site"
)

//go:embed purge.php
var purgePlugin string

var siteOptions = site.Options{PageCache: true, MUPlugins: map[string]string{"purge.php": purgePlugin}}

func main() {
	isNetwork := flag.Bool("network", false, "make the site a network, with a second site")
	flag.Parse()
	if *isNetwork {
		siteOptions.Network = site.SubDirectories
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	err := run(ctx)
	interrupted := ctx.Err() != nil
	stop()
	// Ctrl-C also ends whichever helper program is running, and that error is no news.
	if !interrupted {
		fmt.Fprintln(os.Stderr, "demo:", err)
		os.Exit(1)
	}
	fmt.Println("\nStopped, and the site is deleted.")
}

// run returns when ctx ends or the site cannot be set up.
func run(ctx context.Context) error {
	fmt.Println("Building wptally, then starting MariaDB, WordPress, nginx and the sidecar on 127.0.0.1 ...")
	s, err := site.Start(siteOptions)
	if err != nil {
		return err
	}
	defer s.Close()

	d := &demo{Site: s}
	if err := d.setUp(); err != nil {
		return err
	}
	d.printDirections()

	enter, cron := enterPresses(), time.Tick(cronInterval)
	for {
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(time.Second):
			d.watchSidecar()
		case <-cron:
			if err := d.runCron(); err != nil {
				fmt.Println("WP-Cron did not run:", err)
			}
		case <-enter:
			d.toggleSidecar()
		}
	}
}

func (d *demo) setUp() error {
	steps := []func(*demo) error{
		(*demo).earnPoints, openCommunity, addHonours, addPatterns, addCorner,
		addCounterPage, addBlanketPage, addLeaderboardPage, addPollArchive, addPollPage, addStatsPage,
		settle, addListeners, addHome, addMenu,
	}
	if siteOptions.Network != "" {
		steps = slices.Concat([]func(*demo) error{keepPermalinks}, steps, []func(*demo) error{addSecondSite})
	}
	for _, step := range steps {
		if err := step(d); err != nil {
			return err
		}
	}
	return d.printNewEntries(io.Discard) // From here on, only what the visitor causes is news.
}

func (d *demo) printDirections() {
	fmt.Printf("\nThe site is running. Guests get its pages from nginx's cache.\n\n")
	const row = "  %-22s %s\n"
	fmt.Printf(row, "Site", d.URL+"/")
	for _, link := range d.links {
		fmt.Printf(row, link.title, d.URL+link.path)
	}
	fmt.Printf(row, "Log in", d.URL+"/wp-admin/")
	fmt.Printf(row, "  as the administrator", d.Admin.Login+" / "+d.Admin.Password)
	fmt.Printf(row, "  as a reader", d.Reader.Login+" / "+d.Reader.Password)
	fmt.Printf("\nAnother front end can read the counts, and get a member's token (docs/headless.md):\n")
	fmt.Printf("  curl '%s/wp-json/wp/v2/posts?orderby=views&_fields=slug,tally'\n", d.URL)
	fmt.Printf("An example mini-program for WeChat is in clients/miniprogram (docs/miniprogram.md).\n")
	fmt.Printf("\nAs a guest, vote in a poll, like a comment, and number a square of our blanket.\n")
	fmt.Printf("As the reader, check in under My corner, unlock the Winter socks, and tip their author.\n")
	fmt.Printf("Publish, comment or moderate too. These members' entries appear here.\n")
	fmt.Printf("Press Enter to stop the sidecar and see the site without it, or Ctrl-C to end the demo.\n")
}
