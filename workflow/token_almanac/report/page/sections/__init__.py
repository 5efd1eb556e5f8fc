"""The page's sections, in order. Each module's `build(view)` gives a Section, or None.

A section's other files go by its name: static/js/sections/NAME.js draws its figures, and
templates/sections/NAME.html and static/css/NAME.css are optional.
"""

NAMES = (
    "costs",
    "your_text",
    "planner",
    "languages",
    "vocabulary",
    "tokens",
    "formats",
    "reading",
    "content",
    "requests",
    "lab",
    "extensions",
    "parity",
    "claims",
    "methods",
)
