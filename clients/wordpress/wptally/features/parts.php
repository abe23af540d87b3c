<?php

// What all parts of a page share. Each feature adds its own parts to the registry.

namespace WPTally;

defined('ABSPATH') || exit;

Parts\CurrentPost::register();
Parts\Page::register();
PostText::register();
