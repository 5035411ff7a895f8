"""The data that every other package works on. No reading, scoring or drawing happens here."""
