.PHONY: test-cluster setup-cluster

test-cluster: setup-cluster
	go test -tags cluster -count=1 -v -timeout 30m ./e2e/cluster

setup-cluster:
	@scripts/setup.sh cluster
