MYSQL_VERSION := 8.4
MYSQLD ?= $(TOOLS)/mysql-$(MYSQL_VERSION)/bin/mysqld

.PHONY: test-mysql

# Every test outside e2e, on MySQL. The few that start servers of their own still use MariaDB.
test-mysql: setup-test $(MYSQLD)
	go run ./wpdb/wpdbtest/withmysql $(MYSQLD) go test -count=1 -timeout 30m $$(go list ./... | grep -v /e2e)

$(TOOLS)/mysql-$(MYSQL_VERSION)/bin/mysqld:
	@command -v micromamba >/dev/null || { echo "Install micromamba, or name a MySQL $(MYSQL_VERSION) server: make test-mysql MYSQLD=/path/to/mysqld" >&2; exit 1; }
	micromamba create --yes --quiet --prefix $(TOOLS)/mysql-$(MYSQL_VERSION) --channel conda-forge mysql-server=$(MYSQL_VERSION)
