"""Pipelines, chatflows and procedures: reading, checking, planning and drawing them.

Reading a path that may as well hold a saved run is in `runs/flow_or_run.py`.
"""
