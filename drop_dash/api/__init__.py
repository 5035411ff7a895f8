"""The Python interface, and the flags that the commands and the dashboard share."""
