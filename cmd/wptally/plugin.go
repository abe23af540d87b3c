package main

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"os"

	"wptally/clients/wordpress"
)

type pluginCommand struct {
	Path string `arg:"" optional:"" default:"wptally.zip" help:"Where to write it, or - for standard output."`
}

func (c pluginCommand) Run(a *app) error {
	var zipped bytes.Buffer
	archive := zip.NewWriter(&zipped)
	if err := errors.Join(archive.AddFS(wordpress.Plugin), archive.Close()); err != nil {
		return err
	}
	if c.Path == "-" {
		_, err := zipped.WriteTo(a.out)
		return err
	}
	if err := os.WriteFile(c.Path, zipped.Bytes(), 0o644); err != nil {
		return err
	}
	_, err := fmt.Fprintln(a.out, c.Path)
	return err
}
