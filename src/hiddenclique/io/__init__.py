"""Graphs and matrices from files and from the caller's objects, and graphs into files.

The ways in are `reading` (files), `objects` (arrays, frames and other libraries' graphs), `measurements` (real-valued
matrices), `vertex_weights`, `solutions` and `writing`. `recognition` tells a file's format, and `registry` names the
reader of each, which lies in `formats` or in `tables`. A reader makes an `Edges` and hands it to `assembly.assemble`.

An *origin* is the options that one input is read with, and a *source* is the origin of a file, with its bytes. A *note*
tells the user what was dropped, merged or assumed. A *refusal* is an error that names its cause and the option that
settles it. An edge is *declared* if its input lists it as one, and then it counts whatever it weighs. In a table or a
matrix, by contrast, 0 means no edge.
"""
