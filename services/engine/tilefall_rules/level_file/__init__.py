"""Reading a level's TOML text, with every problem reported in one go."""
