"""Every rule about what may leave the records, on plain values. Other packages apply them."""
