"""The page's sections. Each has `build(view)`, which gives None if the run has nothing for it."""
