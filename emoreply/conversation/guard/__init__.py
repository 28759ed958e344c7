"""What keeps a reply from hurting someone, whichever model wrote it. docs/guard.md describes it."""
