"""One module for each command under `devmem memory`."""
