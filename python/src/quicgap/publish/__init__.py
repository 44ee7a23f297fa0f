"""What `quicgap notebooks` runs: executes the notebooks that fit a folder, and writes them into it."""
