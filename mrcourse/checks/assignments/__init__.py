"""The checks of each assignment. A test cell is one call, and `seed` picks its cases."""
