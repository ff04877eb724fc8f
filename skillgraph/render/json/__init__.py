"""The JSON that other tools read: one module a kind, holding its encoder and its `SCHEMA`."""
