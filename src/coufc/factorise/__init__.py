"""Factorise: the solvers and the steps that they share."""
