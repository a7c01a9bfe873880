"""Moving an account to another device, exporting it and deleting it."""
