//! File formats, one a module. Each turns bytes into tables and back; none knows the agent or the browser.
