"""Readers and writers of files. A file that cannot be read raises a Refusal, and nothing else."""
