"""Estimators that are fitted on paired rows."""
