"""Wallets, the shop, rewarded ads and store purchases."""
