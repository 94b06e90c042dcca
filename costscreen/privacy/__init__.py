"""Every rule about what may leave the records: identifiers, names, small counts, redaction."""
