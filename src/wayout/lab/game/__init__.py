"""The game: walk a maze yourself, with undo."""
