"""The files beside the runs that let a page count a reader's text: an engine and vocabularies."""
