#!/bin/sh
# Writes the secrets that docker-compose.yml mounts, keeping any that exist.
set -eu
cd "$(dirname "$0")"

# The folder keeps other users out. The files must be readable by each container's own user.
mkdir -p secrets
chmod 700 secrets

# write NAME PREFIX
write() {
	[ -s "secrets/$1" ] || printf '%s%s' "$2" "$(head -c 33 /dev/urandom | base64)" >"secrets/$1"
	chmod 644 "secrets/$1"
}

write db_password ''
write db_root_password ''
write wptally_secret whsec_
echo "The secrets are in $PWD/secrets."
