# Optional libraries. Each stands on the host's public API.
subdir('kit')
subdir('zoning')
subdir('io')
subdir('check')
