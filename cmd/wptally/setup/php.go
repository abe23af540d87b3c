package setup

import (
	"cmp"
	"context"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"html"
	"io"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"time"
)

const (
	phpTimeout = 2 * time.Minute
	// maxOutput bounds what is kept of another program's output.
	maxOutput = 64 << 10
	// maxQuoted bounds what an error quotes of it.
	maxQuoted = 1500
)

//go:embed php
var scripts embed.FS

var markup = regexp.MustCompile(`(?s)<(?:style|script|title)\b.*?</(?:style|script|title)>|<[^>]*>`)

// runPHP runs php/start.php and then a script, as the site's owner. It decodes the script's answer into result.
func (in *installer) runPHP(ctx context.Context, script string, result any) error {
	ctx, cancel := context.WithTimeout(ctx, phpTimeout)
	defer cancel()
	start, startErr := scripts.ReadFile("php/start.php")
	code, codeErr := scripts.ReadFile("php/" + script)
	job, jobErr := json.Marshal(map[string]any{"dir": in.Dir, "home": in.site.Home, "options": in.site.Options})
	// The answer has a file of its own, because a site's code may print anything.
	answers, fileErr := os.CreateTemp("", "wptally-")
	if err := errors.Join(startErr, codeErr, jobErr, fileErr); err != nil {
		return err
	}
	defer answers.Close()
	if err := os.Remove(answers.Name()); err != nil {
		return err
	}

	source := strings.TrimPrefix(string(start), "<?php") + strings.TrimPrefix(string(code), "<?php")
	cmd := exec.CommandContext(ctx, in.PHP, "-d", "display_errors=stderr", "-r", source, "--", string(job))
	in.owner.applyTo(cmd, os.Environ()) // wp-config.php may read the environment.
	var output boundedBuffer
	cmd.Stdout, cmd.Stderr, cmd.ExtraFiles, cmd.WaitDelay = &output, &output, []*os.File{answers}, time.Second
	runErr := cmd.Run()
	if cmd.ProcessState == nil {
		return fmt.Errorf("PHP did not start as %s: %w. Install PHP's command-line program, or name it with --php",
			in.owner.name, runErr)
	}

	answer := struct {
		Result any
		Error  string
	}{Result: result}
	err := json.NewDecoder(io.NewSectionReader(answers, 0, maxOutput)).Decode(&answer)
	switch {
	case ctx.Err() != nil:
		return fmt.Errorf("the site's PHP did not finish: %w", ctx.Err())
	case err != nil || answer.Error != "":
		return fmt.Errorf("the site's PHP, run as %s, said: %s", in.owner.name,
			plainText(cmp.Or(answer.Error, output.text.String(), "nothing, and ended early")))
	}
	return nil
}

// plainText shortens what may be a whole page of WordPress's to a line.
func plainText(page string) string {
	words := strings.Fields(html.UnescapeString(markup.ReplaceAllString(page, " ")))
	return fmt.Sprintf("%.*s", maxQuoted, printable(strings.Join(words, " ")))
}

// boundedBuffer keeps the first maxOutput bytes.
type boundedBuffer struct{ text strings.Builder }

func (b *boundedBuffer) Write(p []byte) (int, error) {
	b.text.Write(p[:min(len(p), maxOutput-b.text.Len())])
	return len(p), nil
}
