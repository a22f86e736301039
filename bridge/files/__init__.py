"""Users' files: where they live, reading them with clear errors, and writing them safely."""
