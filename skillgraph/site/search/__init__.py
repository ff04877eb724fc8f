"""The search index, which `search.js` reads.

Each page's job writes a record beside the page, with its words and its text. Pages are dealt into groups, and
a job for each group turns their records into shards, by how a word starts. So an edit remakes one group, and
a query loads only the shards of its own words and the records of the results in view.
"""
