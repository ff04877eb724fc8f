"""From facts and the catalog to judged references."""
