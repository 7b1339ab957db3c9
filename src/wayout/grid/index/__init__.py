"""What a grid can learn about itself to answer sooner, and the searches that use it."""
