#!/bin/sh
# Runs every fuzz target for the given time, one after another, as go test requires.
# Usage: scripts/fuzz.sh 30s
set -eu
cd "$(dirname "$0")/.."

grep -rEo --include='*_test.go' --exclude-dir=node_modules '^func Fuzz\w+' . | while IFS=': ' read -r file _ target; do
	echo "$target"
	go test -run '^$' -fuzz "^$target\$" -fuzztime "$1" "$(dirname "$file")"
done
