"""The values at a point of the kinds beyond arithmetic, a file a family. Each has a table `VALUES`."""
