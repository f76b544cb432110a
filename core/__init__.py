"""What every app uses: encryption, errors, jobs, secure deletion and helpers for views."""
