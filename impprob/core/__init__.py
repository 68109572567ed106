"""Numbers, frames, events, gambles, judgements, verdicts, display tables and errors."""
