package main

import (
	"context"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"time"

	"github.com/prometheus/client_golang/prometheus/promhttp"
)

const (
	readHeaderTimeout = 5 * time.Second
	readTimeout       = 10 * time.Second
	writeTimeout      = 35 * time.Second
	// Longer than nginx keeps an upstream connection, so that it is nginx that closes one.
	idleTimeout    = 75 * time.Second
	maxHeaderBytes = 32 << 10
	// Long enough for a request that is waiting for the database to get its answer.
	shutdownTimeout = 25 * time.Second
)

// serveHTTP serves until ctx ends, then lets the requests under way finish.
func (a *app) serveHTTP(ctx context.Context, what, address string, handler http.Handler) error {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", address)
	if err != nil {
		return fmt.Errorf("cannot listen for the %s: %w", what, err)
	}
	a.log.Info("listening", "for", what, "address", listener.Addr().String())
	server := &http.Server{
		Handler:           handler,
		ReadHeaderTimeout: readHeaderTimeout,
		ReadTimeout:       readTimeout,
		WriteTimeout:      writeTimeout,
		IdleTimeout:       idleTimeout,
		MaxHeaderBytes:    maxHeaderBytes,
		ErrorLog:          slog.NewLogLogger(a.log.Handler(), slog.LevelWarn),
	}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), shutdownTimeout)
		defer cancel()
		return server.Shutdown(ctx)
	}
}

func metricsHandler() http.Handler {
	routes := http.NewServeMux()
	routes.Handle("GET /metrics", promhttp.Handler())
	return routes
}
