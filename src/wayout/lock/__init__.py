"""Combination locks."""
