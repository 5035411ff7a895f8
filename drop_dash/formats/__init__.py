"""One reader per layout, each turning a sheet into questions and predictions."""
