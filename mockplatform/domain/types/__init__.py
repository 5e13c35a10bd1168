"""The domain's value types. They do not depend on the database."""
