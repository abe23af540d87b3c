package wp

import (
	"context"
	"strconv"
	"time"

	"wptally/wpdb"
)

// Site is what every feature needs to know about the WordPress site.
type Site struct {
	// Name tells this site from a staging copy: the database's name, a space, and the home option.
	// All sites of a network have the main one's name.
	Name string
	// Zone is the site's calendar.
	Zone *time.Location
	// Detected is what the plugin has found out about who may read the site.
	Detected Visibility
	SiteSettings

	ownOrigins      []string
	isOtherThanMain bool
}

// Site returns the site as it was at most a second ago. Do not call it inside a transaction.
func (db *DB) Site(ctx context.Context) (*Site, error) { return db.site.Get(ctx, struct{}{}) }

// InvalidateSite makes the next call of Site read the database.
func (db *DB) InvalidateSite() { db.site.Invalidate(struct{}{}) }

func (db *DB) loadSite(ctx context.Context, _ struct{}) (*Site, error) {
	type option struct{ database, name, value string }
	rows, err := wpdb.Select(ctx, db, func(o *option) []any { return []any{&o.database, &o.name, &o.value} },
		`SELECT DATABASE(), option_name, option_value FROM {options} WHERE option_name IN (?)`,
		[]string{"home", "siteurl", "timezone_string", "gmt_offset", "wptally_visibility", pluginReportOption})
	if err != nil {
		return nil, err
	}
	var database string
	options := map[string]string{}
	for _, row := range rows {
		database, options[row.name] = row.database, row.value
	}
	report := db.applyPluginReport(options[pluginReportOption])
	if report != nil && !report.UsesSameTables(db) {
		return nil, errWrongUserTables
	}
	home := db.DecodeText(options["home"])
	mainHome := options["home"]
	if !db.IsMainSite() {
		mainHome, err = wpdb.Value[string](ctx, db,
			"SELECT option_value FROM {main_options} WHERE option_name = 'home'")
		if err != nil {
			return nil, err
		}
	}
	site := &Site{
		Name:       database + " " + db.DecodeText(mainHome),
		Zone:       siteZone(options["timezone_string"], options["gmt_offset"]),
		Detected:   parseVisibility(options["wptally_visibility"]),
		ownOrigins: []string{originOf(home), originOf(db.DecodeText(options["siteurl"]))},

		isOtherThanMain: !db.IsMainSite(),
	}
	site.SiteSettings, err = siteSettings.Load(ctx, db)
	return site, err
}

// siteZone follows WordPress: a named zone if there is one, else an offset in hours.
func siteZone(name, offsetHours string) *time.Location {
	if zone, err := time.LoadLocation(name); name != "" && err == nil {
		return zone
	}
	hours, _ := strconv.ParseFloat(offsetHours, 64) // An empty option means UTC.
	return time.FixedZone("", int(hours*3600))
}
