"""Documents in the terminal, Markdown, HTML and JUnit formats, and the files that hold them."""
