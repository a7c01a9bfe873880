from tilefall_kit.service import Job
from tilefall_liveops.releases.folder import publish_saved_changes

WATCH_FOLDER = Job("watch_folder", publish_saved_changes, every_seconds=2)
