"""Reports on runs. `sources` read variants, `analysis` evaluates them with `statistics`, and `views` format them."""
