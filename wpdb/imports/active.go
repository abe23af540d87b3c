package imports

import (
	"context"
	"fmt"
	"slices"
	"strings"
)

// isActive reports whether the plugin in a folder is activated for this site, or for its whole network.
func (im *importer) isActive(ctx context.Context, folder string) (bool, error) {
	ofSite, err := im.storedOption(ctx, "active_plugins")
	if err != nil {
		return false, err
	}
	ofNetwork, err := im.networkPlugins(ctx)
	return slices.ContainsFunc(append(ofSite.list(), ofNetwork...), func(file string) bool {
		return strings.EqualFold(file, folder+"/"+folder+".php")
	}), err
}

// networkPlugins returns the files of the plugins that are activated for the network. No site's own list has them.
func (im *importer) networkPlugins(ctx context.Context) (files []string, err error) {
	if !im.DB.InNetwork() {
		return nil, nil
	}
	lists, err := im.DB.NetworkOption(ctx, im.DB, "active_sitewide_plugins")
	for _, list := range lists {
		for _, entry := range decodeStored(im.DB.DecodeText(list)).entries() {
			files = append(files, fmt.Sprint(entry.Key))
		}
	}
	return files, err
}
