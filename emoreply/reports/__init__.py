"""Self-contained HTML reports. They hold no script, and load nothing.

Charts are tables, so that the reader's browser draws the Chinese in its own fonts.
"""
