"""The board in play: its picture, its input, and the turns that change it."""
