"""Rewarded ads: a ticket before the ad, and the network's signed callback after it."""
