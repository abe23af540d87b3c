package main

import (
	"fmt"

	"wptally/api/auth"
)

type secretCommand struct{}

func (secretCommand) Run(a *app) error {
	_, err := fmt.Fprintln(a.out, auth.NewSecret())
	return err
}
