"""From events to the match sheet: who is who (`names`, `sides`), then the facts (`goals`, `incidents`)."""
