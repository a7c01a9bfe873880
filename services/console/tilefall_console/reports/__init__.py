"""The pages that read: what players do, and where they give up."""
