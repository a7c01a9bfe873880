import pytest

# For a test whose SQL another test already runs on both storages.
on_sqlite_only = pytest.mark.parametrize("world", ["sqlite"], indirect=True)
