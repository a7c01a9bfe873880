"""Drawing and widgets, in layout units that fit any window."""
