"""The workflow's logic: its config, its plan, and what each job does."""
