"""Record, check and lint notebooks, for people who write lessons."""
