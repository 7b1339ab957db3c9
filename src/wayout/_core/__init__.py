"""What every part needs: errors, files, text decoding, memory sizes and the read-write lock."""
