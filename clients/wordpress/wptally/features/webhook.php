<?php

// Tells the sidecar which posts and comments to look at.

namespace WPTally;

defined('ABSPATH') || exit;

Transitions::register();
