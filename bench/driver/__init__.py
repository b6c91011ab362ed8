"""Times kernels on several contenders, and reports how libfj compares."""
