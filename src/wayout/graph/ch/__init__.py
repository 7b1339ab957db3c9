"""Contraction hierarchies (Geisberger, Sanders, Schultes and Delling, 2008).

`contraction` removes nodes one at a time from a `dynamic_graph`, and adds shortcuts that preserve
the costs between the rest. `hierarchy` packs the result. Between any two nodes, some cheapest path
then goes only up the hierarchy and then only down, so `query` searches upwards from both ends.
`unpacking` turns the shortcuts that it finds back into original arcs.

Each node has a list of outgoing arcs and a list of incoming ones. Node v's outgoing arcs are list
v, and its incoming arcs are list v + `incoming`. In a symmetric graph `incoming` is 0, so that one
list serves as both.
"""
