package main

import (
	"crypto/rand"
	"fmt"
	"net/http"
	"strings"

	"wptally/e2e/site"
)

// demo is the running site with its cast.
type demo struct {
	*site.Site
	Author, Reader site.Member
	// The ids of the other sample members, as whom nobody logs in.
	spinner, weaver, dyer, newcomer int64
	// pictures has the address of each file of pictures/ in the media library, by its name without ".svg".
	pictures map[string]string

	links   []link
	ledgers []*ledger
	// isDown is set once an outage of the sidecar has been announced.
	isDown bool
}

type link struct{ title, path string }

// addLink lists a path of the site among the addresses that the demo prints, and in the site's menu.
func (d *demo) addLink(title, path string) { d.links = append(d.links, link{title, path}) }

// addPage publishes a post, which needs a Slug, and lists its address. The author defaults to the demo's.
func (d *demo) addPage(post site.Post) (id int64, err error) {
	if post.Author == 0 {
		post.Author = d.Author.ID
	}
	d.addLink(post.Title, "/"+post.Slug+"/")
	return d.AddPost(post)
}

// call is a request to one of the sidecar's routes under /v1. User 0 is an administrator's script, and
// those below 0 come from guest().
type call struct {
	user         int64
	method, path string
	body         any
}

// guest is the user of a call from the nth guest, who has an address of their own.
func guest(n int) int64 { return int64(-1 - n) }

func adminPut(path, json string) call { return call{0, http.MethodPut, "/admin/" + path, []byte(json)} }

// send makes the calls in order, and stops at the first that is refused.
func (d *demo) send(calls ...call) error {
	for _, c := range calls {
		reply, err := d.client(c.user).With("Idempotency-Key", rand.Text()).Do(c.method, "/tally/v1"+c.path, c.body)
		if err == nil {
			err = reply.Decode(new(any))
		}
		if err != nil {
			return fmt.Errorf("%s %s: %w", c.method, c.path, err)
		}
	}
	return nil
}

func (d *demo) client(user int64) *site.Client {
	switch {
	case user < 0:
		return d.Guest().From(fmt.Sprint("198.51.100.", -user))
	case user == 0:
		return d.Guest().Bearer(d.Token(0, "admin"))
	}
	return d.Guest().Bearer(d.Token(user, "member"))
}

// wptally runs a command of the sidecar, which has to succeed.
func (d *demo) wptally(args ...string) error {
	result, err := d.Sidecar.Run(args...)
	if err == nil && result.ExitCode != 0 {
		err = fmt.Errorf("wptally %s: %s%s", strings.Join(args, " "), result.Stdout, result.Stderr)
	}
	return err
}
