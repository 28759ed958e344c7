"""From a network's scores to a reply: search, rules, guidance and reranking."""
