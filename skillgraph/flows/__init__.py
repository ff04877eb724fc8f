"""Pipelines, chatflows and procedures: reading, checking, planning and drawing them."""
