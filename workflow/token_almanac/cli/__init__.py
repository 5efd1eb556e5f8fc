"""The `almanac` command: one module per subcommand."""
