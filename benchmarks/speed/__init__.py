"""The figures of docs/performance.md. Run them on a quiet machine."""
