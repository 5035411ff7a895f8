"""From files to scored runs: read, join, extract, score, diagnose."""
