"""A tennis clip goes in, its commentary comes out (Yan, Mikolajczyk and Kittler, 2016)."""
