"""Generators of benchmark workloads. docs/workloads.md describes the files."""
