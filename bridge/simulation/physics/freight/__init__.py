"""A freight train as a chain of masses, after the article "Run In". See docs/freight.md."""
