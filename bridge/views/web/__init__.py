"""The cab panel for browsers: a server in a process of its own, and the static files that it serves."""
