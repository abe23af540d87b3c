.PHONY: i18n lint-i18n

# Brings the template, the .po files and the .mo files up to date with the plugin's source.
i18n: setup-lint
	scripts/i18n.sh update

lint: lint-i18n

lint-i18n: setup-lint
	scripts/i18n.sh check
