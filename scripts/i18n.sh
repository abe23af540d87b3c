#!/bin/sh
# Updates or checks the plugin's translations.
# Usage: scripts/i18n.sh update|check
set -eu
cd "$(dirname "$0")/../clients/wordpress/wptally"
template=languages/wptally.pot
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# WordPress translates these fields of block.json and of the plugin's header. This prints them as calls, for xgettext.
# shellcheck disable=SC2016 # the variables are PHP's
metadata() {
	php -r '
		echo "<?php\n";
		foreach (glob("blocks/*/block.json") as $file) {
			$block = json_decode(file_get_contents($file), true, 16, JSON_THROW_ON_ERROR);
			foreach (["title" => "title", "description" => "description", "keywords" => "keyword"] as $field => $context) {
				foreach ((array) $block[$field] as $text) printf("_x(%s, \"block $context\");\n", var_export($text, true));
			}
		}
		preg_match("/Description: +(.+)/", file_get_contents("wptally.php"), $header);
		printf("__(%s);\n", var_export($header[1], true));'
}

extract() {
	metadata >"$work/metadata.php"
	{ find . -name '*.php' | cut -c3- | LC_ALL=C sort && echo metadata.php; } |
		xgettext --files-from=- --directory=. --directory="$work" --output="$1" --language=PHP --from-code=UTF-8 \
			--package-name=wptally --add-comments=translators: --no-location --no-wrap \
			-k__ -k_e -kesc_html__ -kesc_html_e -kesc_attr__ -kesc_attr_e -k_x:1,2c -k_ex:1,2c -kesc_html_x:1,2c \
			-kesc_attr_x:1,2c -k_n:1,2 -k_n_noop:1,2 -k_nx:1,2,4c -k_nx_noop:1,2,3c
	# Drops the blank copyright notice, and the date, so that the same source gives the same file.
	sed -i.bak -e '1,/^#$/d' -e '/^"POT-Creation-Date:/d' "$1"
}

fail() {
	echo "$1 Run \`make i18n\`, translate what it adds to the .po files, and run it again." >&2
	exit 1
}

extract "$work/fresh.pot"
case ${1:-} in
update)
	cp "$work/fresh.pot" $template
	for po in languages/*.po; do
		msgmerge --quiet --no-fuzzy-matching "$po" $template | msgattrib --no-obsolete --no-wrap >"$work/merged.po"
		cp "$work/merged.po" "$po"
		printf '%s: ' "$po"
		msgfmt --check-format --statistics --output-file="${po%.po}.mo" "$po"
	done
	;;
check)
	msgcmp --use-untranslated --no-fuzzy-matching $template "$work/fresh.pot" || fail "$template lacks a string."
	for po in languages/*.po; do
		msgcmp --no-fuzzy-matching "$po" "$work/fresh.pot" || fail "$po lacks a translation."
		msgfmt --check --output-file="$work/fresh.mo" "$po"
		# As text, because versions of gettext lay the file out differently.
		[ "$(msgunfmt "$work/fresh.mo")" = "$(msgunfmt "${po%.po}.mo")" ] || fail "${po%.po}.mo is stale."
	done
	;;
*)
	echo "usage: $0 update|check" >&2
	exit 2
	;;
esac
