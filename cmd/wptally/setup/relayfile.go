package setup

import (
	"context"
	"os"
	"path/filepath"
)

const relayFileHeading = "<?php exit; // Tells wptally's relay.php where wptally listens. It repeats WPTALLY_URL. ?>\n"

// planRelayFile tells relay.php, which does not load wp-config.php, where wptally listens. A site that is proxied needs
// the file only for cached pages that still name the relay.
func (in *installer) planRelayFile(context.Context) error {
	dir := filepath.Dir(in.site.PluginDir)
	path, writer := filepath.Join(dir, "wptally-relay.php"), in.writerIn(dir)
	text := relayFileHeading + in.sidecarURL() + "\n"
	var current []byte
	_ = in.owner.do(func() (err error) { // A file that PHP cannot read is as good as none.
		current, err = os.ReadFile(path)
		return err
	})
	if !onlyRootCanChange(path) {
		writer = in.owner
	}
	isProxied := in.site.Constants["WPTALLY_PUBLIC_URL"] != ""
	switch {
	case string(current) == text, isProxied && current == nil:
	case writer.mayWriteIn(dir):
		in.addStep("tell the plugin's relay where wptally listens, in "+path, func(context.Context) error {
			return in.journal.writeFile(writer, path, []byte(text), 0o644)
		})
	case in.usesRelay() || in.site.Constants["WPTALLY_SECRET"] == "":
		in.askByHand("Setup cannot write %s as %s. Give it these two lines:\n%s", path, writer.name, indent(text))
	}
	return nil
}
