"""A designer's tools: measuring levels on every core, tuning them, and reporting on them."""
