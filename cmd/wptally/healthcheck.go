package main

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"time"
)

const healthcheckTimeout = 5 * time.Second

// healthcheckCommand serves an image that has no curl.
type healthcheckCommand struct{}

func (healthcheckCommand) Run(ctx context.Context, a *app) error {
	return probe(ctx, a.Listen, "/readyz")
}

// probe returns nil if the server at a listen address answers a path with 200. It never goes through a proxy.
func probe(ctx context.Context, listen, path string) error {
	ctx, cancel := context.WithTimeout(ctx, healthcheckTimeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, "http://localhost"+path, nil)
	if err != nil {
		return err
	}
	transport := &http.Transport{
		DisableKeepAlives: true,
		DialContext: func(ctx context.Context, _, _ string) (net.Conn, error) {
			network, address := splitNetwork(listen)
			return new(net.Dialer).DialContext(ctx, network, address)
		},
	}
	response, err := transport.RoundTrip(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("not ready: %s", response.Status)
	}
	return nil
}
