"""Everything that people did in an evaluation, written out as a table and taken in again."""
