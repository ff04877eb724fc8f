description: A kit for the tests of the released surface.
