"""The page's sections, in order.

Each module has a `build(view)`, which returns a Section, or None if the run has no data for it. A
section's other files share its name: static/js/sections/NAME.js renders its figures, and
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
