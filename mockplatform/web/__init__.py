"""The web pages. They are rendered on the server, work without JavaScript, and load no external resource."""
