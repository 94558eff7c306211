"""Writers of random programs, each of which prints a checksum through `tools/random-runtime`."""
