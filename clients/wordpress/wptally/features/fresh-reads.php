<?php

// Keeps the meta that the sidecar writes current behind a persistent object cache.

namespace WPTally;

defined('ABSPATH') || exit;

FreshMeta::register();
FreshQueries::register();
