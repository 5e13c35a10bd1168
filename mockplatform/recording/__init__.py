"""Seeds built from a live server's responses, or from the output directories of the platform's CLI."""
