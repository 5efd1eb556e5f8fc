"""The workflow's jobs. Each module has `run(spec, out)`, which fills the folder `out`."""
