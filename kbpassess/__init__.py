"""Pool the answers of fact extractors, judge the likeliest first, and export the answer key."""
