"""The config file's tables for display protocols."""

from bridge.files.validation import Table


class BidsSettings(Table, frozen=True, kw_only=True):
    pass


class TemplateSettings(Table, frozen=True, kw_only=True):
    pass
