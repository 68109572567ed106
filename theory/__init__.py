"""Results from the literature as programs. `theory.entries` shows how to add one."""
