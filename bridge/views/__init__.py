"""The terminal cab, the browser panel and plots."""
