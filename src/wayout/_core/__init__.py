"""What every part needs: errors, the JIT policy and the decoding of text."""
