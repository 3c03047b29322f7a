"""Times errorsmith beside its peers. Run `make bench`."""
