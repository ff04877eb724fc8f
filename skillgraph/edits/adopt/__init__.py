"""`skills adopt`: declaring the order that prose implies."""
