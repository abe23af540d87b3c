package main

import (
	"context"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/prometheus/client_golang/prometheus/promhttp"
	"golang.org/x/time/rate"
)

const (
	readHeaderTimeout = 5 * time.Second
	readTimeout       = 10 * time.Second
	writeTimeout      = 35 * time.Second
	// Longer than nginx keeps an upstream connection, so that it is nginx that closes one.
	idleTimeout = 75 * time.Second
	// net/http allows 4 KiB more than it is told to.
	maxHeaderBytes = 32<<10 - 4<<10
	// Well above the requests that the gate lets wait, so that an overload is met with 503s first.
	maxConnections = 10_000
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
		ConnState:         a.limitConnections(),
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

// limitConnections closes each new connection while maxConnections are open.
func (a *app) limitConnections() func(net.Conn, http.ConnState) {
	var open atomic.Int64
	warning := rate.Sometimes{Interval: 15 * time.Second}
	return func(conn net.Conn, state http.ConnState) {
		if state == http.StateClosed {
			open.Add(-1)
		} else if state == http.StateNew && open.Add(1) > maxConnections {
			warning.Do(func() { a.log.Warn("too many connections are open, and new ones are closed", "limit", maxConnections) })
			_ = conn.Close() // The server's first read fails, and it reports the connection closed.
		}
	}
}

func metricsHandler() http.Handler {
	routes := http.NewServeMux()
	routes.Handle("GET /metrics", promhttp.Handler())
	return routes
}
