// Package e2e tests wptally through a real WordPress, one file per feature.
// helpers_test.go holds what the tests share.
package e2e
