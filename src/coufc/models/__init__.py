"""Estimators: each joins the stages from normalising to clustering."""
