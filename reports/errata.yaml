# What is known to be wrong in a published run. Its page and the index show each note.
# - {run: "2026-01-31-0123456789ab", note: What is wrong, and which run corrects it.}
[]
