"""What classifiers are told from outside: ConceptNet, lexicons, and families of emotions."""
