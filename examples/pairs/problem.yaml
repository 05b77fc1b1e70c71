problem_format_version: 2025-09
name: Pairs
