"""Every picture is drawn through this package, the only one that imports matplotlib."""
