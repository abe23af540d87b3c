ROUNDS ?= 20
SEED ?= $(shell date +%s)
FUZZTIME ?= 30s

.PHONY: soak soak-faults fuzz

soak: soak-faults fuzz

# make prints the seed. `make soak-faults SEED=…` repeats the clients' choices, though not their timing.
soak-faults: setup-test
	WPTALLY_FAULT_ROUNDS=$(ROUNDS) WPTALLY_FAULT_SEED=$(SEED) go test -count=1 -v -timeout 0 ./e2e/faults

fuzz: setup-test
	scripts/fuzz.sh $(FUZZTIME)
