"""The row class of every table, in one module for each study."""
