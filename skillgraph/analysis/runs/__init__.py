"""What a run's facts add up to: its critical path, what is blocked, advice, and how it compares."""
