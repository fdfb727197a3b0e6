"""Each method as it is taught, one short file each."""
