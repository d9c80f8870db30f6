"""What every other part stands on: errors, progress, threads, method declarations and results."""
