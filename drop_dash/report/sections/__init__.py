"""The parts that pages, the offline report and the commands are made of. One with nothing to say is an empty list."""
