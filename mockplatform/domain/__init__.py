"""The platform's entities and business rules. This package does not depend on HTTP."""
