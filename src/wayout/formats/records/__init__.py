"""Tables that have a record on each row, such as an edge, a node or a place."""
