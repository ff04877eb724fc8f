"""Procedures: the steps that a skill or command writes out in its text."""
