"""What a grid precomputes to answer sooner, and how "auto" chooses a method."""
