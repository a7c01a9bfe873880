"""Every feature's tables belong to this, and the revisions in versions/ create them."""

from tilefall_kit.storage.columns import new_metadata

metadata = new_metadata()
