"""Reports, comparisons and gates as JSON, or as a `TextDocument` for a terminal, Markdown or HTML."""
