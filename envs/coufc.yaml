# The libraries that the workflow's jobs use. docs/install.md shows two ways to use this file.
name: coufc
channels:
  - conda-forge
dependencies:
  - python=3.13.16
  - charset-normalizer=3.5.2
  - diptest=0.10.0
  - h5py=3.16.0
  - jinja2=3.1.6
  - jsonschema=4.26.0
  - matplotlib-base=3.11.2
  - numba=0.68.0
  - numpy=2.5.4
  - pandas=3.0.6
  - pip=26.2.1
  - plotly=7.1.0
  - psutil=7.2.2
  - pyyaml=6.0.3
  - requests=2.34.2
  - scikit-learn=1.9.1
  - scipy=1.18.1
  - statsmodels=0.15.0
  - threadpoolctl=3.7.0
  - tqdm=4.70.1
  - urllib3=2.8.0
  - pip:
      - faiss-cpu==1.16.1
