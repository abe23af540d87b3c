package main

import (
	"cmp"
	"fmt"
	"runtime/debug"
)

// release is set by the linker in a release build.
var release string

func version() string {
	build, _ := debug.ReadBuildInfo() // Every build of a module has it.
	return cmp.Or(release, build.Main.Version)
}

type versionCommand struct{}

func (versionCommand) Run(a *app) error {
	_, err := fmt.Fprintln(a.out, "wptally", version())
	return err
}
