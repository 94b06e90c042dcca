"""What every package needs: array types, errors, progress, files and bundled resources."""
