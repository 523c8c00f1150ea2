channels:
  - conda-forge
  - nodefaults
dependencies:
  - python >=3.11
  - faiss-cpu >=1.11
  - h5py >=3.12
  - jinja2 >=3.1
  - matplotlib-base >=3.9
  - numba >=0.61
  - numpy >=2.0
  - pandas >=2.2.2
  - psutil >=6.0
  - requests >=2.32
  - scikit-learn >=1.6
  - scipy >=1.14
  - threadpoolctl >=3.5
  - tqdm >=4.66
