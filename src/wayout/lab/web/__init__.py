"""The lab in a browser. Python runs every search, and the page replays its trace."""
