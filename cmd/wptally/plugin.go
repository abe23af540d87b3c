package main

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"time"

	"wptally/clients/wordpress"
)

type pluginCommand struct {
	Path string `arg:"" optional:"" default:"wptally.zip" help:"Where to write it, or - for standard output."`
}

func (c pluginCommand) Run(a *app) error {
	var zipped bytes.Buffer
	archive := zip.NewWriter(&zipped)
	if err := errors.Join(addPlugin(archive), archive.Close()); err != nil {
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

// addPlugin is not archive.AddFS, because embedded files are read-only and undated: unzipped by hand they could not be
// updated, and PHP's opcache would not see that they are new.
func addPlugin(archive *zip.Writer) error {
	return fs.WalkDir(wordpress.Plugin, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := wordpress.Plugin.ReadFile(path)
		if err != nil {
			return err
		}
		header := &zip.FileHeader{Name: path, Method: zip.Deflate, Modified: time.Now()}
		header.SetMode(0o644)
		file, err := archive.CreateHeader(header)
		if err == nil {
			_, err = file.Write(content)
		}
		return err
	})
}
