"""Between the rules and the studies: what a rule passes to a job, and what a job is given."""
