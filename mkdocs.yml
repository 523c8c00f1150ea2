# `make docs` builds the site in site/, and fails on any warning.
site_name: coufc
strict: true
use_directory_urls: false # so that the site can be opened from disk
theme: readthedocs
hooks: [docs/site_files.py]
validation:
  anchors: warn
  unrecognized_links: warn

nav:
  - README.md
  - Using it:
      - docs/install.md
      - docs/tutorial.md
      - docs/inputs.md
      - docs/command-line.md
      - docs/python.md
      - docs/workflow.md
      - config/README.md
      - docs/cluster.md
  - Methods:
      - docs/stable.md
      - docs/coufc.md
      - docs/baselines.md
      - docs/graphs.md
      - docs/selection.md
  - Evidence:
      - docs/paper.md
      - docs/benchmarks.md
      - data/mfeat/README.md
  - Reference:
      - docs/api.md
      - docs/formats.md
      - docs/contributing.md
      - CHANGELOG.md

plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [src]
          options:
            docstring_style: numpy
            heading_level: 3
            members_order: source
            show_root_heading: true
            show_source: false
