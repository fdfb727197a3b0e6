"""Soccer commentaries go in, their events come out (Minard, Speranza, Magnini and Qwaider, 2016)."""
