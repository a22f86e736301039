"""The desk with its safety rules, and the source that it drives."""
