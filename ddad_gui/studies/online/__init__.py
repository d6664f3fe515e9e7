"""The Online learning panel."""
