"""Every picture is drawn through this package, the only one that imports matplotlib.

Public: `overlay.write_overlay`, and `canvas.panels` and `canvas.save` for demos of your own.
"""
