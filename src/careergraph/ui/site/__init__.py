"""The career site: a folder of static pages for an employer's staff, made from the careers-only model."""
