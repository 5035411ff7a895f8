"""SQuAD and the benchmarks in its layout."""
