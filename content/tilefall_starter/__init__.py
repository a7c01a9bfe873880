"""The starter game: a content folder that ships in the wheel."""

from pathlib import Path

FOLDER = Path(__file__).parent
