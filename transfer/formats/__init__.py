"""Readers and writers of files, one module for each format.

`detection` recognises an import and picks its reader, and `common` holds what the readers share.
A reader raises a Refusal for a file that it cannot read, and never any other exception.
"""
