"""The scenes and the dialogs, one job a file."""
