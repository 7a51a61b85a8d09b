"""Classes that build a message of each main media type."""
