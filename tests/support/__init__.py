"""Servers, clients and sample data that the tests and the benchmarks share."""
