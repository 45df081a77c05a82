"""Every use of a symbol, against the uses that a compiler found."""
