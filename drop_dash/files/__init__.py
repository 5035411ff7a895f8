"""The one input layer: from a path to rows, however the file was packed, encoded or laid out."""
